import validator from 'gltf-validator';

/** The Khronos validator's errors and warnings, as "CODE at pointer". */
export async function complaintsAbout(
  bytes: Uint8Array,
  readResource?: (uri: string) => Uint8Array,
): Promise<string[]> {
  const report = await validator.validateBytes(new Uint8Array(bytes), {
    maxIssues: 0,
    externalResourceFunction: readResource && (async (uri) => new Uint8Array(readResource(uri))),
  });
  return report.issues.messages
    .filter(({ severity }) => severity <= 1)
    .map(({ code, pointer, offset }) => `${code} at ${pointer ?? offset}`);
}

/** What the validator says about `after` and did not say about `before`. */
export async function newComplaints(before: Uint8Array, after: Uint8Array, readResource?: (uri: string) => Uint8Array) {
  const old = new Set(await complaintsAbout(before, readResource));
  return (await complaintsAbout(after, readResource)).filter((complaint) => !old.has(complaint));
}
