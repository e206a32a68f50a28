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

/** Reads `mixamorig:LeftUpLeg`, `DEF-thigh.L.001` and `Bip01 L Thigh` alike, word by word. */
export function hintsOf(name: string): Set<Hint> {
  const words = name.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g) ?? [];
  return new Set(words.flatMap((word) => HINT_OF_WORD.get(word.toLowerCase()) ?? []));
}
