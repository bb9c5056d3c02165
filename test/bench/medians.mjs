function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** The median of each contestant. They take turns, so that a busy moment hits all alike, after a round to warm up. */
export async function interleave(rounds, contestants, measure) {
  const samples = contestants.map(() => []);
  for (let round = 0; round <= rounds; round++) {
    for (let step = 0; step < contestants.length; step++) {
      const index = (round + step) % contestants.length;
      samples[index].push(await measure(contestants[index], { isWarmUp: round === 0 }));
    }
  }
  return samples.map((values) => median(values.slice(1)));
}
