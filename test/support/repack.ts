import { Logger, NodeIO } from '@gltf-transform/core';
import { ALL_EXTENSIONS } from '@gltf-transform/extensions';
import draco3d from 'draco3dgltf';
import { pack } from 'gltfpack';
import { MeshoptDecoder, MeshoptEncoder } from 'meshoptimizer';

/** What gltfpack writes for a GLB: `out.glb`, and any side files by name. */
export async function gltfpack(bytes: Uint8Array, ...flags: string[]): Promise<Record<string, Uint8Array>> {
  const files = {};
  await pack(['-i', 'in.glb', '-o', 'out.glb', ...flags], {
    read: () => bytes,
    write: (name, data) => {
      files[name] = data.slice();
    },
  });
  return files;
}

/** glTF-Transform with every extension and codec. */
export async function fullIo() {
  await Promise.all([MeshoptDecoder.ready, MeshoptEncoder.ready]);
  return new NodeIO()
    .setLogger(new Logger(Logger.Verbosity.SILENT))
    .registerExtensions(ALL_EXTENSIONS)
    .registerDependencies({
      'draco3d.decoder': await draco3d.createDecoderModule(),
      'draco3d.encoder': await draco3d.createEncoderModule(),
      'meshopt.decoder': MeshoptDecoder,
      'meshopt.encoder': MeshoptEncoder,
    });
}
