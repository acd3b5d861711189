/** Quicker work is over before anyone wonders about it. */
const QUIET_MS = 1000
const CLEAR_LINE = '\r\u001b[K'

/** Shows how far `work` has come on the terminal that the host runs in, if it has one, and erases that afterwards. */
export async function withStatusLine<T>(
  subject: string,
  work: (onProgress: ((status: string) => void) | undefined) => Promise<T>,
): Promise<T> {
  if (!process.stderr.isTTY) return work(undefined)
  let showFrom = performance.now() + QUIET_MS
  let isShown = false
  try {
    return await work(status => {
      if (performance.now() < showFrom) return
      isShown = true
      process.stderr.write(`${CLEAR_LINE}${subject}: ${status}`)
    })
  } finally {
    // A last report may still be on its way from the core's thread.
    showFrom = Infinity
    if (isShown) process.stderr.write(CLEAR_LINE)
  }
}
