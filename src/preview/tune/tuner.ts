import { animateResolved } from '../../bake/animate.ts';
import { atRealHeight, type PreparedBody, prepare } from '../../body/prepare.ts';
import type { Clip } from '../../core/clip.ts';
import { FOOTLESS_GAITS, type FootlessGait, footlessGaitOf } from '../../core/footless.ts';
import { significant } from '../../math/scalar.ts';
import { STYLE_FORMAT, styleText } from '../../options/style-file.ts';
import { GAIT_NAMES, type Gait, gaitFor } from '../../plan/gait/gaits.ts';
import { type GaitParameters, namedParameters, PARAMETERS, type ParameterName } from '../../plan/gait/parameters.ts';
import { SCALED_PARAMETERS, type Style, styleName, styleNamesFor } from '../../plan/gait/styles.ts';
import { canTravel } from '../../request/choose-gaits.ts';
import { footlessParameters, PARAMETERS_OF } from '../../request/footless-mover.ts';
import { parametersOf } from '../../request/plan-gaits.ts';
import { type ResolvedRequest, resolveRequest } from '../../request/resolve.ts';
import { type SourceGait, withStyle } from '../../source/learn/source-gaits.ts';
import { attempt, GaitbakeError } from '../../support/error.ts';
import type { Kit } from './kit.ts';

/** Of a factor in the style file. */
const FACTOR_DIGITS = 4;
/** A factor is looked for so many times, until it is within this share of the parameter's range. */
const MAX_ROUNDS = 6;
const NEAR = 5e-4;

const AS_BAKED = 'as baked';

/** A style in the making, and the clips that a bake with it gives. */
export class Tuner {
  /** Those that suit the character's body. */
  readonly gaits: string[];
  gait: string;
  direction = 'forward';
  /** The styles to start from: the built-in ones, and the file's own walk if that is none of them. */
  readonly bases: readonly string[];
  base: string;
  /** Those that the settings fix, which no style can change. */
  readonly fixed: ReadonlySet<ParameterName>;
  readonly #body: PreparedBody;
  readonly #resolved: ResolvedRequest;
  readonly #baked: Style['learned'];
  /** What `like` gives, which wins over any style. */
  readonly #liked: SourceGait[];
  readonly #given: Style;
  readonly #set: Map<ParameterName, number>;
  readonly #scale: Map<ParameterName, number>;

  constructor({ character: bare, clips, rig, options, baked }: Kit) {
    const character = { ...bare, clips: clips.map(({ clip, ...lazy }) => ({ ...lazy, read: () => clip as Clip })) };
    this.#body = atRealHeight(prepare(character, rig), options.realHeight);
    this.#resolved = resolveRequest(character, this.#body, options);
    this.gaits = GAIT_NAMES.filter((name) => !(attempt(() => gaitFor(name, rig.legs.length)) instanceof GaitbakeError));
    this.gaits.push(...FOOTLESS_GAITS.filter((gait) => canTravel(rig, gait)));
    this.gait = rig.gait ?? this.#resolved.sourceGaits[0]?.learned.gait ?? 'walk';
    this.fixed = new Set(namedParameters(options.set).map(([name]) => name));
    this.#given = typeof options.style === 'object' ? options.style : { extends: options.style ?? baked?.extends };
    this.#baked = baked?.learned;
    this.bases = [...(this.#baked ? [AS_BAKED] : []), ...styleNamesFor(rig.legs.length)];
    this.#liked = options.like ? resolveRequest(character, this.#body, { like: options.like }).sourceGaits : [];
    this.base = this.#baked ? AS_BAKED : styleName(this.#given.extends);
    this.#set = new Map(namedParameters(this.#given.set));
    this.#scale = new Map(namedParameters(this.#given.scale));
  }

  get style(): Style {
    const learned = this.base === AS_BAKED ? this.#baked : this.#given.learned;
    return {
      extends: styleName(this.base === AS_BAKED ? undefined : this.base),
      ...(this.#set.size && { set: Object.fromEntries(this.#set) }),
      ...(this.#scale.size && { scale: Object.fromEntries(this.#scale) }),
      ...(learned && { learned }),
    };
  }

  /** The style as `--style` reads it. */
  get file(): string {
    const stored = { format: STYLE_FORMAT, ...this.style };
    return styleText(stored);
  }

  get #request(): ResolvedRequest {
    const { options } = this.#resolved;
    return {
      ...this.#resolved,
      options: {
        ...options,
        style: this.style,
        gaits: [this.gait],
        directions: [footlessGaitOf(this.gait) ? 'forward' : this.direction],
      },
      sourceGaits: withStyle(this.base === AS_BAKED ? [] : this.#liked, this.style),
    };
  }

  /** What each parameter comes to in the gait, before a crouch adds to it. */
  get values(): GaitParameters {
    const { body, options, sourceGaits } = this.#request;
    if (footlessGaitOf(this.gait)) return footlessParameters(this.#resolved.parts(), options);
    const gait: Gait = { ...gaitFor(this.gait, body.legs.length), crouches: undefined };
    return parametersOf(body, gait, options, sourceGaits).parameters;
  }

  /** Whether a parameter has a part in the gait. */
  uses(name: ParameterName): boolean {
    const footless = footlessGaitOf(this.gait);
    const isFootless = (gait: FootlessGait): boolean => PARAMETERS_OF[gait].includes(name);
    return (
      name === 'tempo' ||
      name === 'followThrough' ||
      (footless ? isFootless(footless) : !FOOTLESS_GAITS.some(isFootless))
    );
  }

  isChanged(name: ParameterName): boolean {
    return this.#set.has(name) || this.#scale.has(name);
  }

  reset(name: ParameterName): void {
    this.#set.delete(name);
    this.#scale.delete(name);
  }

  /** Gives a parameter a value in the gait. A speed or a swing is kept as a factor, so that a run stays a run. */
  change(name: ParameterName, value: number): void {
    this.reset(name);
    if (SCALED_PARAMETERS.has(name) && this.#scaleTo(name, value)) return;
    this.reset(name);
    this.#set.set(name, value);
  }

  /** Looks for the factor that gives a value, by secants: exaggeration adds to it. Says whether there is one. */
  #scaleTo(name: ParameterName, value: number): boolean {
    const { min, max } = PARAMETERS[name];
    let [before, last] = [
      { factor: 0, value: 0 },
      { factor: 1, value: this.values[name] },
    ];
    for (let round = 0; round < MAX_ROUNDS; round++) {
      const slope = (last.value - before.value) / (last.factor - before.factor);
      const factor = significant(last.factor + (value - last.value) / slope, FACTOR_DIGITS);
      if (!(factor >= 0 && factor < Infinity)) break;
      this.#scale.set(name, factor);
      [before, last] = [last, { factor, value: this.values[name] }];
      if (Math.abs(last.value - value) <= NEAR * (max - min)) return true;
    }
    return false;
  }

  /** The changes that keep the gait from being baked: each whose undoing alone would mend it, or else all of them. */
  get culprits(): ParameterName[] {
    const changed = [...this.#set.keys(), ...this.#scale.keys()];
    const mends = changed.filter((name) => {
      const tables = [this.#set, this.#scale].map((table) => ({ table, value: table.get(name) }));
      this.reset(name);
      const outcome = attempt(() => this.solve());
      for (const { table, value } of tables) if (value !== undefined) table.set(name, value);
      return !(outcome instanceof GaitbakeError);
    });
    return [...new Set(mends.length ? mends : changed)];
  }

  solve(): { clip: Clip; warnings: string[] } {
    const { clips, warnings } = animateResolved(this.#body, [this.#request]);
    return { clip: clips.find(({ metadata }) => metadata?.direction === this.direction) ?? clips[0], warnings };
  }
}
