/** Wraps `task` so that it never overlaps itself. Calls that come while it runs are served by one more run. */
export function oneAtATime(task: () => Promise<void>): () => Promise<void> {
  let running: Promise<void> = Promise.resolve();
  let isWaiting = false;
  return () => {
    if (isWaiting) return running;
    isWaiting = true;
    running = running.then(() => {
      isWaiting = false;
      return task();
    });
    return running;
  };
}
