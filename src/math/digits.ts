/** Rounded to some significant digits: by default, to the three that messages and tables show. */
export const significant = (value: number, digits = 3): number => Number(value.toPrecision(digits));
