/** The line that restores `files` from a checkpoint, or all its files if none are named. It parses back to the same names. */
export function restoreFilesCommand(id: string, files: readonly string[] = []): string {
  const command = `/rewind workspace ${id.slice(0, 8)}`
  if (files.length === 0) return command
  if (!files.some(name => /^\s|\s$|^\["|,|[\p{C}\p{Zl}\p{Zp}]/u.test(name)))
    return `${command} --files ${files.join(',')}`
  const escapeUnits = (text: string): string =>
    text
      .split('')
      .map(unit => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`)
      .join('')
  return `${command} --files ${JSON.stringify(files).replace(/[\p{C}\p{Zl}\p{Zp}]/gu, escapeUnits)}`
}
