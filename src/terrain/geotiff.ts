import { fromArrayBuffer, type GeoTIFFImage, getDecoder, type Pool, type TypedArray } from 'geotiff';
import { GaitbakeError } from '../core/error.ts';
import { radians } from '../math/scalar.ts';
import { greyGrid } from './grey.ts';
import { checkGridSize, type Grid } from './grid.ts';
import type { GroundOptions } from './options.ts';

// Values of TIFF and GeoTIFF tags.
const UNSIGNED = 1;
const WHITE_IS_ZERO = 0;
const RGB = 2;
const PLANAR = 2;
const DIFFERENCES = 2;
const FLOAT_PREDICTOR = 3;
const GEOGRAPHIC = 2;

const METRES_PER_DEGREE = 111_320;

function sizeOf(image: GeoTIFFImage): Grid['size'] {
  const tags = image.getFileDirectory();
  if (!tags.hasTag('ModelPixelScale') && !tags.hasTag('ModelTransformation')) return undefined;
  const [across, down] = image.getResolution().map(Math.abs);
  let [width, depth] = [across * (image.getWidth() - 1), down * (image.getHeight() - 1)];
  if (image.getGeoKeys()?.GTModelTypeGeoKey === GEOGRAPHIC) {
    const [, south, , north] = image.getBoundingBox();
    width *= METRES_PER_DEGREE * Math.cos(radians((south + north) / 2));
    depth *= METRES_PER_DEGREE;
  }
  return width > 0 && depth > 0 && Number.isFinite(width + depth) ? [width, depth] : undefined;
}

/** The library adds up differenced samples as if they were little-endian, so for the other order this does it. */
const BIG_ENDIAN_POOL: Pick<Pool, 'bindParameters'> = {
  bindParameters: (compression, parameters) => ({
    async decode(stored) {
      const { predictor, tileWidth, bitsPerSample, planarConfiguration } = parameters;
      const depths = typeof bitsPerSample === 'number' ? [bitsPerSample] : bitsPerSample;
      // Writers disagree on the order of these bytes.
      if (predictor === FLOAT_PREDICTOR) throw new Error('it is big-endian, with the floating-point predictor');
      const decoded = await (await getDecoder(compression, { ...parameters, predictor: 1 })).decode(stored);
      if (predictor !== DIFFERENCES) return decoded;
      const bytes = new Uint8Array(decoded);
      const width = Math.ceil(depths[0] / 8);
      const pixel = width * (planarConfiguration === PLANAR ? 1 : depths.length);
      for (let first = pixel; first < bytes.length; first += width) {
        if (first % (pixel * tileWidth) < pixel) continue;
        for (let at = first + width - 1, carry = 0; at >= first; at--, carry >>= 8) {
          carry += bytes[at] + bytes[at - pixel];
          bytes[at] = carry;
        }
      }
      return decoded;
    },
  }),
};

const poolFor = (image: GeoTIFFImage): Pool | undefined => (image.littleEndian ? undefined : (BIG_ENDIAN_POOL as Pool));

/** Levels of grey, for an image that is not plain black-to-white. */
async function readPicture(image: GeoTIFFImage): Promise<Grid> {
  // The library turns palettes and other colour models into 8-bit RGB, and leaves RGB at its own depth.
  const isRgb = image.getFileDirectory().getValue('PhotometricInterpretation') === RGB;
  const grey = greyGrid(image.getWidth(), image.getHeight(), 3, isRgb ? image.getBitsPerSample() : 8);
  grey.put(await image.readRGB({ interleave: true, pool: poolFor(image) }), 0, 1);
  return grey.finish();
}

async function readImage(image: GeoTIFFImage, options: GroundOptions): Promise<Grid> {
  const [columns, rows, depth] = [image.getWidth(), image.getHeight(), image.getBitsPerSample()];
  checkGridSize(columns, rows);
  checkGridSize(Math.max(image.getTileWidth(), 2), Math.max(image.getTileHeight(), 2));
  const size = sizeOf(image);
  const model = image.getFileDirectory().getValue('PhotometricInterpretation') ?? 1;
  const hasLevels = image.getSampleFormat() === UNSIGNED && depth <= 16;
  if (hasLevels && model >= RGB) return { ...(await readPicture(image)), size };

  const samples: TypedArray = await image.readRasters({ samples: [0], interleave: true, pool: poolFor(image) });
  // Whole numbers in a map with coordinates are elevations, unless the user gives their range.
  const white = hasLevels && (!size || options.height) ? (1 << depth) - 1 : undefined;
  const noData = image.getGDALNoData();
  const isInverted = white !== undefined && model === WHITE_IS_ZERO;
  if (noData === null && !isInverted) return { columns, rows, samples, white, size };
  const heights = Float32Array.from(samples);
  const hole = Math.fround(noData ?? Number.NaN);
  for (let at = 0; at < heights.length; at++) {
    if (heights[at] === hole) heights[at] = Number.NaN;
    else if (isInverted) heights[at] = white - heights[at];
  }
  return { columns, rows, samples: heights, white, size };
}

/** Reads the first band of the first image of a TIFF. "No data" samples are holes. */
export async function readTiff(bytes: Uint8Array, options: GroundOptions): Promise<Grid> {
  try {
    const tiff = await fromArrayBuffer(new Uint8Array(bytes).buffer);
    return await readImage(await tiff.getImage(), options);
  } catch (error) {
    if (error instanceof GaitbakeError) throw error;
    throw new GaitbakeError(
      `the TIFF cannot be read (${error instanceof Error ? error.message : error})`,
      'Export it again, little-endian, and uncompressed or with LZW or Deflate.',
    );
  }
}
