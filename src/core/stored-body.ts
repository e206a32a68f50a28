/** The version of the graph, and of the body that is stored for it. */
export const GRAPH_FORMAT = 1;

/**
 * A node, in a way that outlasts an optimiser and a clone: its name or, where that does not tell it from the others, its
 * place among its siblings at each level from the top. Places count from the last, since loaders put meshes first.
 */
export type NodeRef = string | number[];

/** Joints are indexes into `StoredBody.nodes`. */
export interface StoredLeg {
  /** As contacts name it. */
  name: string;
  /** The joint at the top of each long bone, from the hip down. */
  joints: number[];
  /** The axis about which each further bone folds, in the space of the bone above it. With one bone, any across it. */
  axes: number[][];
  /** The ankle. Absent where the last bone meets the ground itself. */
  foot?: number;
  /** Where the last bone ends, in its own space. */
  end: number[];
  /** The few points that can be lowest. Each lists, for the joints that carry it: joint, weight, and x, y, z in its space. */
  sole: number[][];
}

/** What a controller needs to know of a body. Lengths and places are in the file's world. */
export interface StoredBody {
  format: typeof GRAPH_FORMAT;
  /** The length that gaits scale by, which is about a leg's. */
  size: number;
  /** Units per second². */
  gravity: number;
  /** Degrees anticlockwise about +Y from +Z to the way that it faces. */
  forward: number;
  /** The point of the floor that the character turns about. */
  centre: number[];
  nodes: NodeRef[];
  pelvis: number;
  legs: StoredLeg[];
  /** By the names that `--unkeyed` takes, such as `upper-body`: the joints that carry that part. */
  masks: Record<string, number[]>;
  /** The nodes with no name that this clip keys, in the order of its channels. */
  nameless?: number[];
}
