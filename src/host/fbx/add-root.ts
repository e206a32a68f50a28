import { lineage, subtree, worldMatrices } from '../../core/skeleton.ts';
import { Matrix4 } from '../../math/three.ts';
import type { Pairing } from './pairing.ts';
import { childNamed, childrenNamed, int, record } from './records.ts';
import { property } from './scene.ts';

/** Gives the FBX the root bone that the glTF has gained as `node`. It has no transform, so nothing moves. */
export function addRootModel({ scene, asset, models, skeleton, pairs }: Pairing, node: number): void {
  const gltf = asset.character.skeleton;
  const carried = new Set(subtree(gltf, node));
  const below = new Set(pairs.filter((pair) => carried.has(pair.node) && !pair.isSkinned).map(({ model }) => model));
  const tops = [...below].filter(
    (model) => !lineage(skeleton, model).some((above) => above !== model && below.has(above)),
  );
  const parent = skeleton.joints[tops[0]]?.parent ?? -1;

  const { name } = gltf.joints[node];
  // Over an armature node, a bone would have that node's meshes inside its skeleton, which Blender cannot read.
  const isBone = tops.every((top) => models[top].kind === 'LimbNode');
  const [kind, flags] = isBone ? ['LimbNode', 'Skeleton'] : ['Null', 'Null'];
  const root = scene.add('Model', 'Model', name, kind, [
    record('Version', [int(232)]),
    record(
      'Properties70',
      [],
      [
        property('InheritType', 'enum', '', '', int(1)),
        property('DefaultAttributeIndex', 'int', 'Integer', '', int(0)),
      ],
    ),
  ]);
  scene.connect(root, models[parent]);
  scene.connect(scene.add('NodeAttribute', 'NodeAttribute', name, kind, [record('TypeFlags', [flags])]), root);
  for (const top of tops) if (skeleton.joints[top].parent === parent) scene.reparent(models[top], models[parent], root);

  // Autodesk's reader refuses a bind pose that lacks a bone's parent.
  const { elements } = worldMatrices(skeleton, skeleton.rest)[parent] ?? new Matrix4();
  for (const { record: pose } of scene.all('Pose').filter(({ kind }) => kind === 'BindPose')) {
    pose.children?.push(
      record('PoseNode', [], [record('Node', [root.id]), record('Matrix', [Float64Array.from(elements)])]),
    );
    const count = childNamed(pose, 'NbPoseNodes');
    if (count) count.values = [int(childrenNamed(pose, 'PoseNode').length)];
  }
}
