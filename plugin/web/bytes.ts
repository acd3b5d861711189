/** The core's size format, for the browser, which cannot call the core. A test holds the two equal. */
export function formatBytes(count: number): string {
  for (const [unit, name] of [
    [1e9, 'GB'],
    [1e6, 'MB'],
    [1e3, 'kB'],
  ] as const) {
    if (count >= unit) return `${(Math.floor((count + unit / 20) / (unit / 10)) / 10).toFixed(1)} ${name}`
  }
  return `${count} B`
}
