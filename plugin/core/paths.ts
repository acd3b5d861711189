import { isAbsolute, relative, sep } from 'node:path'

/** Whether `path` is `root` or lies below it, going by their text. */
export function isWithin(root: string, path: string): boolean {
  const below = relative(root, path)
  return below.split(sep)[0] !== '..' && !isAbsolute(below)
}
