/** What a joint's name suggests. Names only tip the scales: many are absent, doubled, swapped or shifted. */
export type Hint = keyof typeof WORDS;

const WORDS = {
  left: 'l left',
  right: 'r right',
  leg: 'leg legs upleg upperleg lowerleg thigh calf shin knee foot ankle toe toes paw hoof femur tibia',
  knee: 'knee calf shin lowerleg',
  arm: 'arm upperarm uparm lowerarm forearm elbow hand wrist',
  thumb: 'thumb',
  wing: 'wing wings',
  head: 'head skull',
  face: 'eye eyes jaw mouth nose beak tongue teeth',
  tail: 'tail',
  root: 'root',
  deforming: 'def',
  /** The far end of a bone, or a control, rather than the bone. */
  marker: 'end top tip leaf nub ik target pole ctrl control',
  /** What hangs from a body and is no limb. */
  trimming:
    'hair ponytail braid skirt dress cape cloak coat robe cloth scarf ribbon sleeve fin flipper ear antenna horn ' +
    'whisker palp pedipalp pincer mandible breast bust weapon sword shield staff',
};

const HINT_OF_WORD = new Map<string, Hint[]>();
for (const [hint, words] of Object.entries(WORDS)) {
  for (const word of words.split(' ')) HINT_OF_WORD.set(word, [...(HINT_OF_WORD.get(word) ?? []), hint as Hint]);
}

/** A word in more than this share of the names is the character's, or its armature's, and says nothing of a joint. */
const SHARED = 0.9;

/** Reads `mixamorig:LeftUpLeg`, `DEF-thigh.L.001` and `Bip01 L Thigh` alike, word by word. */
export function hintsOf(names: readonly string[]): Set<Hint>[] {
  const words = names.map(
    (name) => new Set(name.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g)?.map((word) => word.toLowerCase())),
  );
  const uses = new Map<string, number>();
  for (const word of words.flatMap((own) => [...own])) uses.set(word, (uses.get(word) ?? 0) + 1);
  const hintsIn = (word: string): Hint[] =>
    (uses.get(word) ?? 0) > SHARED * names.length ? [] : (HINT_OF_WORD.get(word) ?? []);
  return words.map((own) => new Set([...own].flatMap(hintsIn)));
}
