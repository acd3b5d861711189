// Finds what an agent has changed in its workspace.
import { createHash } from 'node:crypto'
import { createReadStream } from 'node:fs'
import { lstat, readdir, readFile, readlink } from 'node:fs/promises'
import { join } from 'node:path'
import { pipeline } from 'node:stream/promises'

const MAX_TEXT_BYTES = 1 << 20

export interface ChangedFile {
  /** Relative to the workspace, with `/`. */
  path: string
  change: 'added' | 'modified' | 'deleted'
  /** What it holds now, read as UTF-8. Absent for a link, and for a file that is deleted or over 1 MiB. */
  text?: string
}

export async function changesSince(was: Map<string, string>, root: string): Promise<ChangedFile[]> {
  const is = await survey(root)
  const changed: ChangedFile[] = []
  for (const path of [...new Set([...was.keys(), ...is.keys()])].toSorted()) {
    if (was.get(path) === is.get(path)) continue
    const found = is.has(path) ? await lstat(join(root, path)) : undefined
    const content =
      found?.isFile() && found.size <= MAX_TEXT_BYTES ? { text: await readFile(join(root, path), 'utf8') } : {}
    changed.push({ path, change: !found ? 'deleted' : was.has(path) ? 'modified' : 'added', ...content })
  }
  return changed
}

/** Each file and link outside `.git`, with what it holds and whether it can be run. */
export async function survey(
  root: string,
  folder = '',
  found = new Map<string, string>(),
): Promise<Map<string, string>> {
  for (const entry of await readdir(join(root, folder), { withFileTypes: true })) {
    const path = folder + entry.name
    const full = join(root, path)
    if (entry.name === '.git') continue
    if (entry.isDirectory()) await survey(root, `${path}/`, found)
    else if (entry.isSymbolicLink()) found.set(path, `link ${await readlink(full)}`)
    else if (entry.isFile()) {
      const hash = createHash('sha256')
      await pipeline(createReadStream(full), hash)
      found.set(path, `${(await lstat(full)).mode & 0o100} ${hash.digest('hex')}`)
    }
  }
  return found
}
