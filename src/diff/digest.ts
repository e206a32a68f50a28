/** Folds a 32-bit word into a hash. It is for noticing changes, not for resisting forgery. */
export function mix(hash: number, word: number): number {
  let mixed = Math.imul(hash ^ word, 0x85ebca6b);
  mixed = Math.imul(mixed ^ (mixed >>> 15), 0xc2b2ae35);
  return ((mixed ^ (mixed >>> 13)) + 0x9e3779b9) | 0;
}

export const hex = (hash: number): string => (hash >>> 0).toString(16).padStart(8, '0');

export function digestOf(content: string | Uint8Array): string {
  const bytes = typeof content === 'string' ? new TextEncoder().encode(content) : content;
  let hash = bytes.length;
  for (let at = 0; at < bytes.length; at++) hash = mix(hash, bytes[at]);
  return hex(hash);
}
