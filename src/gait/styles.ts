/** A way of moving, as changes to the gait's parameters. */
export interface Style {
  name?: string;
  /** A built-in style to start from. */
  extends?: string;
  /** Values that replace the gait's own. */
  set?: Readonly<Record<string, number>>;
  /** Factors on the gait's own values. */
  scale?: Readonly<Record<string, number>>;
}
