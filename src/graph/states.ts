import { rounded, tidy } from '../math/rounding.ts';
import { radians, wrap } from '../math/scalar.ts';
import { parseDirections } from '../plan/gait/directions.ts';
import { type Loop, leadOf, type Medium, type OwnClip, type State } from './graph.ts';

/** Degrees. Clips that are further apart would cancel each other out. */
const WIDEST_GAP = 108;
/** Seconds. Times are stored in 32 bits. */
const SAME_CYCLE = 1e-3;

const MEDIUMS: Record<string, Medium> = { swim: 'water', fly: 'air', glide: 'air', hover: 'air' };
/** These are played only when asked for, or in the case of a glide, on the way down. */
const UNUSUAL = ['crouch', 'glide'];

const mediumOf = ({ metadata }: OwnClip): Medium => MEDIUMS[metadata.gait.replace(/_idle$/, '')] ?? 'ground';
const cycleOf = ({ duration, metadata }: OwnClip): number => duration / Math.max(1, metadata.cycles);

const speedOf = ({ metadata: { velocity } }: OwnClip): number => tidy(Math.hypot(velocity[0], velocity[2]));

/** What is left of a name without its gait and direction. The clips of one bake share it. */
const affixOf = ({ name, metadata: { gait, direction = '' } }: OwnClip): string =>
  name
    .replace(gait, '')
    .replace(String(direction), '')
    .replace(/[-_. ]/g, '');

function loopOf(own: OwnClip): Loop & { isRear: boolean } {
  const { name: clip, duration, metadata } = own;
  const { rootMotion, contacts, turnRate = 0, direction = 0 } = metadata;
  const [{ degrees, isRear }] = parseDirections([turnRate ? 0 : direction]);
  const bearing = isRear || degrees <= 90 ? degrees : degrees - 360;
  const speed = speedOf(own);
  const part = (share: number): number => tidy(speed * rounded(share, 7));
  const position: Loop['position'] = [part(Math.sin(radians(bearing))), part(Math.cos(radians(bearing)))];
  return { clip, duration, rootMotion, contacts, cycle: cycleOf(own), bearing, speed, position, turnRate, isRear };
}

const plain = ({ isRear: _, ...loop }: ReturnType<typeof loopOf>): Loop => loop;

/** Loops that step forwards do not blend with those that step backwards. */
function arcsOf(family: readonly OwnClip[]): Loop[][] {
  const all = family.map(loopOf);
  const [front, rear] = [false, true].map((side) => all.filter(({ isRear }) => isRear === side).map(plain));
  // A strafe that has a backward diagonal beside it, and no twin, steps and closes, and so serves both halves.
  for (const strafe of front.filter(({ bearing }) => Math.abs(bearing) === 90)) {
    const bearing = wrap(strafe.bearing, 360);
    const gaps = rear.map((other) => Math.abs(other.bearing - bearing));
    if (!gaps.includes(0) && gaps.some((gap) => gap < 90)) rear.push({ ...strafe, bearing });
  }
  return [front, rear].flatMap((half) => {
    const arcs: Loop[][] = [];
    for (const [at, loop] of half.sort((a, b) => a.bearing - b.bearing).entries()) {
      if (!at || loop.bearing - half[at - 1].bearing > WIDEST_GAP) arcs.push([]);
      arcs[arcs.length - 1].push(loop);
    }
    return arcs;
  });
}

const isSameGait = ({ metadata: a }: OwnClip, { metadata: b }: OwnClip): boolean =>
  a.gait === b.gait && a.variant === b.variant;

/** A file may hold one gait in several styles. The clips of each are named alike, or else share a cycle. */
function familiesOf(travelling: readonly OwnClip[]): OwnClip[][] {
  const families: OwnClip[][] = [];
  for (const clip of travelling) {
    const open = families.filter((family) =>
      family.every((member) => isSameGait(member, clip) && member.metadata.direction !== clip.metadata.direction),
    );
    const family =
      open.find(([first]) => affixOf(first) === affixOf(clip)) ??
      open.find((members) => members.some((member) => Math.abs(cycleOf(member) - cycleOf(clip)) < SAME_CYCLE));
    if (family) family.push(clip);
    else families.push([clip]);
  }
  return families;
}

/** A gait rests in its own idle, or else in the plain one of its medium; and in that of its own style, if there is one. */
function idleFor(clip: OwnClip, idles: readonly OwnClip[]): OwnClip | undefined {
  const { gait, variant } = clip.metadata;
  const fit = idles.filter((idle) => idle.metadata.variant === variant && mediumOf(idle) === mediumOf(clip));
  const kinds = [`${gait}_idle`, 'idle'].map((kind) => fit.filter(({ metadata }) => metadata.gait === kind));
  const choices = kinds.find(({ length }) => length) ?? fit;
  return choices.find((idle) => affixOf(idle) === affixOf(clip)) ?? choices[0];
}

/** The states of level loops. `freeName` gives a word that has not been used. */
export function statesOf(loops: readonly OwnClip[], freeName: (wanted: string) => string): State[] {
  const stateOf = (clip: OwnClip, kind: State['kind'], word: string, own = [plain(loopOf(clip))]): State => {
    const { gait, variant } = clip.metadata;
    const name = freeName(variant ? `${variant}_${word}` : word);
    return { name, kind, gait, ...(variant && { variant }), medium: mediumOf(clip), loops: own };
  };
  const straight = loops.filter(({ metadata }) => !metadata.turnRate);
  const stills = new Map(
    straight
      .filter((clip) => !speedOf(clip))
      .map((clip) => [clip, stateOf(clip, clip.metadata.gait === 'fall' ? 'fall' : 'idle', clip.metadata.gait)]),
  );
  const idles = [...stills.keys()].filter(({ metadata }) => metadata.gait !== 'fall');
  const families = familiesOf(straight.filter(speedOf));
  const gaits = families.map((family) => {
    const [first] = family;
    const rank = families.filter(([other]) => isSameGait(other, first)).indexOf(family);
    const word = rank ? `${first.metadata.gait}_${rank + 1}` : first.metadata.gait;
    const idle = stills.get(idleFor(first, idles) as OwnClip)?.name;
    return arcsOf(family).map(
      (arc): State => ({
        ...stateOf(first, 'travel', arc.some(({ bearing }) => bearing > 90) ? `${word}_rear` : word, arc),
        gait: rank ? first.name : first.metadata.gait,
        isUsual: !rank && !UNUSUAL.includes(first.metadata.gait),
        ...(idle && { idle }),
      }),
    );
  });
  const turns = loops
    .filter(({ metadata }) => metadata.turnRate)
    .map((clip) =>
      stateOf(clip, 'turn', `${clip.metadata.gait}_${(clip.metadata.turnRate ?? 0) > 0 ? 'left' : 'right'}`),
    );
  const topSpeed = (arcs: readonly State[]): number => leadOf({ loops: arcs.flatMap((arc) => arc.loops) }).speed;
  return [...stills.values(), ...gaits.sort((a, b) => topSpeed(a) - topSpeed(b)).flat(), ...turns];
}
