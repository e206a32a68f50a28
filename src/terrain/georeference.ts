// What a GeoTIFF's tags say of its size, units and directions. Numbers are EPSG's codes, or values of GeoTIFF keys.
import type { GeoTIFFImage } from 'geotiff';
import { radians } from '../math/scalar.ts';
import type { Grid } from './grid.ts';

const GEOGRAPHIC = 2;
const USER_DEFINED = 32767;
const [METRE, FOOT, SURVEY_FOOT] = [1, 0.3048, 1200 / 3937];
const UNITS: Record<number, number | undefined> = { 9001: METRE, 9002: FOOT, 9003: SURVEY_FOOT, 9036: 1000 };
/** Web Mercator, its withdrawn code, and World Mercator. */
const MERCATORS = [3857, 3785, 3395];
/** The zones of WGS 84, ETRS89 and NAD83, which are in metres. */
const UTM = /^(32[67][0-5]\d|32[67]60|258[23]\d|269[01]\d)$/;
const EARTH_RADIUS = 6_378_137;
const METRES_PER_DEGREE = 111_320;

type Keys = NonNullable<ReturnType<GeoTIFFImage['getGeoKeys']>>;

interface Georeference extends Pick<Grid, 'size' | 'mirror'> {
  /** A sample times `scale`, plus `offset`, is metres. */
  scale: number;
  offset: number;
  /** What the tags leave in doubt, by the option that settles it. */
  doubts: { size?: string; height?: string; mirror?: string };
}

/** Metres in the unit of a name such as "NAVD88 height (ftUS)", "US survey foot" or "m". */
function unitNamed(name = ''): number | undefined {
  if (/ftUS|us-ft|US.survey.f|foot_US/i.test(name)) return SURVEY_FOOT;
  if (/(^|[^a-z])(ft|foot|feet)($|[^a-z])/i.test(name)) return FOOT;
  return /^(m|met(er|re)s?)$/i.test(name) ? METRE : undefined;
}

/** The map's east and north for a step to the next column and to the next row, and the north of its middle. */
function stepsOf(image: GeoTIFFImage): { column: number[]; row: number[]; north: number } | undefined {
  const tags = image.getFileDirectory();
  const [scale, matrix] = [tags.getValue('ModelPixelScale'), tags.getValue('ModelTransformation')];
  const [across, down] = [image.getWidth() / 2, image.getHeight() / 2];
  if (scale) {
    const [, tiedRow = 0, , , tiedNorth = Number.NaN] = tags.getValue('ModelTiepoint') ?? [];
    return { column: [scale[0], 0], row: [0, -scale[1]], north: tiedNorth - (down - tiedRow) * scale[1] };
  }
  if (!matrix) return undefined;
  const north = matrix[7] + across * matrix[4] + down * matrix[5];
  return { column: [matrix[0], matrix[4]], row: [matrix[1], matrix[5]], north };
}

/** Metres on the ground in one of the map's units, to the east and to the north. */
function groundScale(keys: Keys, unit: number, north: number): [number, number] {
  if (keys.GTModelTypeGeoKey === GEOGRAPHIC) return [METRES_PER_DEGREE * Math.cos(radians(north)), METRES_PER_DEGREE];
  const isMercator =
    MERCATORS.includes(keys.ProjectedCSTypeGeoKey) ||
    /(web|pseudo|google.*|popular.*).mercator/i.test(`${keys.GTCitationGeoKey} ${keys.PCSCitationGeoKey}`);
  // Mercator stretches a map by one over the cosine of its latitude, which is this.
  const stretch = isMercator ? Math.cosh(north / EARTH_RADIUS) : 1;
  return [unit / stretch, unit / stretch];
}

function directionsDoubt(image: GeoTIFFImage, column: number[]): string | undefined {
  if (column[1]) return "the GeoTIFF's grid is turned against north, and is laid with its rows along X";
  if ((image.getFileDirectory().getValue('ModelPixelScale')?.[1] ?? 0) >= 0) return undefined;
  return "the GeoTIFF's negative pixel height is read as south up, though GDAL shows it north up; --terrain-mirror z turns it over";
}

export async function georeferenceOf(image: GeoTIFFImage): Promise<Georeference> {
  const keys: Keys = image.getGeoKeys() ?? {};
  const band = ((await image.getGDALMetadata(0)) ?? {}) as Record<string, string | undefined>;
  // Where a system has a code, its unit may be given only in its name: "horizontal + vertical".
  const [mapName, heightsName] = String(keys.GTCitationGeoKey ?? keys.PCSCitationGeoKey ?? '').split(' + ');
  const mapUnit =
    (keys.ProjLinearUnitsGeoKey === USER_DEFINED ? keys.ProjLinearUnitSizeGeoKey : UNITS[keys.ProjLinearUnitsGeoKey]) ??
    unitNamed(mapName);
  const unit = mapUnit ?? METRE;
  const code = keys.ProjectedCSTypeGeoKey;
  const isUnitUnknown = code && !mapUnit && !mapName && !MERCATORS.includes(code) && !UTM.test(code);
  const stated =
    unitNamed(band.UNITTYPE) ??
    UNITS[keys.VerticalUnitsGeoKey] ??
    (heightsName ? (unitNamed(heightsName) ?? METRE) : unitNamed(keys.VerticalCitationGeoKey));
  const isInFeet = unit === FOOT || unit === SURVEY_FOOT;
  const heightUnit = stated ?? (isInFeet ? unit : METRE);
  const heights = { scale: heightUnit * Number(band.SCALE ?? 1), offset: heightUnit * Number(band.OFFSET ?? 0) };
  const doubt =
    !stated && isInFeet
      ? 'the GeoTIFF is in feet and gives no unit for its heights, which are taken as feet too; --terrain-height sets them'
      : undefined;

  const steps = stepsOf(image);
  if (!steps) return { ...heights, doubts: { height: doubt } };
  const { column, row, north } = steps;
  const [toEast, toNorth] = groundScale(keys, unit, north);
  const lengthOf = ([east, up]: number[]): number => Math.hypot(east * toEast, up * toNorth);
  const [width, depth] = [lengthOf(column) * (image.getWidth() - 1), lengthOf(row) * (image.getHeight() - 1)];
  const runsWest = column[0] < 0;
  // Columns to the east and rows to the south have a negative determinant. Any other map is a mirror image.
  const isMirrored = column[0] * row[1] - column[1] * row[0] > 0;
  return {
    ...heights,
    size: width > 0 && depth > 0 && Number.isFinite(width + depth) ? [width, depth] : undefined,
    mirror: runsWest ? (isMirrored ? 'x' : 'xz') : isMirrored ? 'z' : undefined,
    doubts: {
      size: isUnitUnknown
        ? `the GeoTIFF gives no unit for its system, EPSG:${code}, and is taken to be in metres; if it is in feet, give --terrain-size and --terrain-height`
        : undefined,
      height: doubt,
      mirror: directionsDoubt(image, column),
    },
  };
}
