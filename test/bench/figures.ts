const figures = [];

export const ms = (value) => `${value.toFixed(2)} ms`;

export function ratio(what, time, baseline, limit, unit = ms) {
  const measured = time / baseline.time;
  const compared = `${unit(time)}; ${baseline.name} ${unit(baseline.time)}`;
  const digits = measured < 1 ? 2 : 1;
  const shownLimit = limit === undefined ? 'none' : `${Number(limit.toFixed(2))}x`;
  figures.push({
    what,
    measured: `${measured.toFixed(digits)}x`,
    limit: shownLimit,
    compared,
    isMet: !(measured > limit),
  });
}

export function amount(what, value, limit, unit, compared = '') {
  figures.push({what, measured: value.toFixed(1) + unit, limit: limit + unit, compared, isMet: value < limit});
}

/** Returns whether every figure is within its limit. */
export function printFigures() {
  for (const {what, measured, limit, compared, isMet} of figures) {
    console.log(
      `${isMet ? 'ok  ' : 'OVER'} ${what.padEnd(44)}${measured.padStart(9)}  limit ${limit.padEnd(7)} ${compared}`,
    );
  }
  return figures.every(({isMet}) => isMet);
}
