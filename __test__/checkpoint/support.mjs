import { spawnSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import { lstatSync, readdirSync, readFileSync, readlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { openStore } from '../support/store.mjs'
import { tempDir, writeFiles } from '../support/files.ts'
import { retake, sealedEnv } from '../support/programs.ts'
import { needs } from '../support/conditions.ts'

// The engine runs in this process, and must see neither the developer's DSH home nor their git settings.
Object.assign(process.env, sealedEnv)

export const posixOnly = { skip: process.platform === 'win32' }
export const linuxOnly = { skip: process.platform !== 'linux' }
export const withStrace = needs('strace', spawnSync('strace', ['-o', '/dev/null', 'true']).status === 0)

export const CACHE_TAG = 'Signature: 8a477f597d28d172789f06886806bc55\n'

export const sha256 = bytes => createHash('sha256').update(bytes).digest('hex')

/** A workspace with a store of its own. `settings` can be changed between calls. */
export function setUp(filesOrRoot = {}, settings = {}, snapshotDir = tempDir()) {
  const root = typeof filesOrRoot === 'string' ? filesOrRoot : tempDir(filesOrRoot)
  const place = ['--workspace', root, '--store', snapshotDir]
  const cli = (args, options) => retake(['checkpoint', ...args, ...place], options)
  return {
    root,
    snapshotDir,
    settings,
    place,
    cli,
    store: openStore({ root, snapshotDir, settings: () => settings }),
    at: path => join(root, path),
    read: path => readFileSync(join(root, path), 'utf8'),
    write: files => writeFiles(root, files),
    database: () => join(snapshotDir, 'workspaces', readdirSync(join(snapshotDir, 'workspaces'))[0], 'store.db'),
  }
}

/** Every entry below `root` by its name's bytes: type, mode, and content or target. Read without the engine's help. */
export function picture(root, { git = false } = {}) {
  const entries = {}
  const visit = (folder, prefix) => {
    for (const name of readdirSync(folder, 'buffer')) {
      if (!git && name.toString() === '.git') continue
      const path = Buffer.concat([folder, Buffer.from('/'), name])
      const key = prefix + name.toString('latin1')
      const stat = lstatSync(path)
      const mode = (stat.mode & 0o7777).toString(8)
      if (stat.isSymbolicLink()) entries[key] = `link ${readlinkSync(path, 'latin1')}`
      else if (stat.isFile()) entries[key] = `file ${mode} ${sha256(readFileSync(path))}`
      else entries[key] = `${stat.isDirectory() ? 'folder' : 'special'} ${mode}`
      if (stat.isDirectory()) visit(path, `${key}/`)
    }
  }
  visit(Buffer.from(root), '')
  return entries
}

export function diskBytes(folder) {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter(entry => entry.isFile())
  return files.reduce((sum, file) => sum + lstatSync(join(file.parentPath, file.name)).size, 0)
}

export function sql(database, statement, ...values) {
  const connection = new DatabaseSync(database)
  try {
    return connection.prepare(statement).all(...values)
  } finally {
    connection.close()
  }
}

export const reasons = skipped => Object.fromEntries(skipped.map(({ path, reason }) => [path, reason]))

export const manyFiles = (count, content) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`d${index % 10}/f${index}`, content(index)]))

/** Looks at every turn of the event loop, to catch a state that lasts only a moment. */
export async function until(condition) {
  const deadline = Date.now() + 120_000
  while (!condition()) {
    if (Date.now() > deadline) throw new Error(`never true: ${condition}`)
    await new Promise(setImmediate)
  }
}

/** Waits until a new file gets a later time than any written so far, and than the present millisecond. */
export async function nextClockTick() {
  const [probe, start] = [join(tempDir(), 'probe'), Date.now()]
  await until(() => (writeFileSync(probe, '.'), lstatSync(probe).mtimeMs > start + 2))
}
