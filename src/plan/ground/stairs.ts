import type { Course } from './course.ts';

/** One level of a flight. */
interface Tread {
  /** The distance along the path of its middle. */
  middle: number;
  height: number;
}

/** A flight of stairs along a course, all up or all down. */
export interface StairFlight {
  /** From the floor before it to the floor after it, which count as one tread each. */
  treads: Tread[];
  /** A tread's mean depth along the path, and its mean rise, which is below 0 going down. */
  depth: number;
  rise: number;
}

interface Riser {
  distance: number;
  /** The heights of the ground before it and after it. */
  before: number;
  after: number;
}

/** Ground is a riser where it is steeper than the one grade, between treads that are gentler than the other. */
const RISER_GRADE = 1;
const TREAD_GRADE = 0.25;
/** In shares of the body's size: a lower riser is a bump and a higher one a wall; a deeper tread is a landing. */
const [MIN_RISER, MAX_RISER] = [0.04, 1];
const MAX_TREAD = 2;
/** So is a tread that is this many times as deep as its neighbour. */
const LANDING = 1.6;

function risersOf({ heights, from, spacing }: Course, size: number): Riser[] {
  const gradeAt = (i: number): number => Math.abs(heights[i + 1] - heights[i]) / spacing;
  const risers: Riser[] = [];
  for (let first = 2; first < heights.length - 3; first++) {
    if (gradeAt(first) < RISER_GRADE) continue;
    let last = first;
    while (gradeAt(last + 1) >= RISER_GRADE) last++;
    // The stations on either side may each hold a little of the riser.
    const [before, after] = [heights[first - 1], heights[last + 2]];
    const height = Math.abs(after - before);
    const hasTreads = gradeAt(first - 2) < TREAD_GRADE && gradeAt(last + 2) < TREAD_GRADE;
    if (hasTreads && height > MIN_RISER * size && height < MAX_RISER * size)
      risers.push({ distance: from + ((first + last + 1) / 2) * spacing, before, after });
    first = last;
  }
  return risers;
}

function flightOf(risers: readonly Riser[]): StairFlight {
  const [first, last] = [risers[0], risers[risers.length - 1]];
  const depth = (last.distance - first.distance) / (risers.length - 1);
  const treads = risers.map(({ distance, after }, i) => ({
    middle: (distance + (risers[i + 1]?.distance ?? distance + depth)) / 2,
    height: after,
  }));
  return {
    treads: [{ middle: first.distance - depth / 2, height: first.before }, ...treads],
    depth,
    rise: (last.after - first.before) / risers.length,
  };
}

/** The flights of two risers or more. A single step needs no plan: a foot only has to keep off its edge. */
export function findFlights(course: Course, size: number): StairFlight[] {
  const risers = risersOf(course, size);
  const climbs = ({ before, after }: Riser): boolean => after > before;
  const depths = risers.map((riser, i) =>
    i && climbs(riser) === climbs(risers[i - 1]) ? riser.distance - risers[i - 1].distance : Infinity,
  );
  const runs: Riser[][] = [];
  risers.forEach((riser, i) => {
    const neighbour = Math.min(depths[i - 1] ?? Infinity, depths[i + 1] ?? Infinity);
    if (depths[i] < Math.min(MAX_TREAD * size, LANDING * neighbour)) runs[runs.length - 1].push(riser);
    else runs.push([riser]);
  });
  return runs.filter((run) => run.length > 1).map(flightOf);
}
