import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'

export const projectRoot = join(import.meta.dirname, '..', '..')
export const fixtures = join(projectRoot, '__test__', 'fixtures')

const temporary: string[] = []
process.once('exit', () => {
  for (const folder of temporary) rmSync(folder, { recursive: true, force: true })
})

/** A new folder, by its real path, that is removed when the process ends. */
export function tempDir(files: Record<string, string | Uint8Array> = {}, parent = tmpdir()): string {
  const folder = realpathSync(mkdtempSync(join(parent, 'retake-test-')))
  temporary.push(folder)
  writeFiles(folder, files)
  return folder
}

/** Like a user's own folders, and unlike `/tmp`, a sandboxed command can read it but not write in it. */
export const visibleTempDir = (files?: Record<string, string | Uint8Array>): string => tempDir(files, '/var/tmp')

export function writeFiles(folder: string, files: Record<string, string | Uint8Array>): void {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true })
    writeFileSync(join(folder, path), content)
  }
}
