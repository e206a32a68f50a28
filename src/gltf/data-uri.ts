import { damaged } from './schema.ts';

const BYTES_PER_CALL = 0x2000;

export const isDataUri = (uri: string): boolean => /^data:/i.test(uri);

export function fromDataUri(uri: string): Uint8Array {
  const comma = uri.indexOf(',');
  const payload = uri
    .slice(comma + 1)
    .replace(/%([\da-f]{2})/gi, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)));
  let binary = payload;
  try {
    if (/;base64$/i.test(uri.slice(0, comma))) binary = atob(payload);
  } catch {
    throw damaged('a data URI is not valid base64');
  }
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
  return bytes;
}

export function toDataUri(bytes: Uint8Array, mimeType = 'application/octet-stream'): string {
  let binary = '';
  for (let at = 0; at < bytes.length; at += BYTES_PER_CALL) {
    binary += Reflect.apply(String.fromCharCode, null, bytes.subarray(at, at + BYTES_PER_CALL));
  }
  return `data:${mimeType};base64,${btoa(binary)}`;
}
