// What can be noted at once when a call ends, in a workspace whose scan takes too long for the agent to wait for it.
import type { Stats } from 'node:fs'
import { lstat, readFile } from 'node:fs/promises'
import { resolve } from 'node:path'
import { isWithin } from '../core/paths.js'
import type { CallEnd } from '../core/wire.js'

const MAX_WORDS = 500
const MAX_FILES = 16
const MAX_FILE_BYTES = 1 << 20
const MAX_FOLDERS = 4
const QUOTED = /'[^'\n]*'|"[^"\n]*"/g
const BARE = /[^\s'"`;|&<>()=]+/g

/** What may be the paths in a call's path or command. Quotes may hold one path, or another command. */
export function wordsOf(text: string): string[] {
  const quoted = (text.match(QUOTED) ?? []).map(word => word.slice(1, -1))
  return [...new Set([text, ...quoted, ...(text.match(BARE) ?? [])])].slice(0, MAX_WORDS)
}

export async function noteCallEnd(root: string, words: string[]): Promise<CallEnd> {
  const timeMs = Date.now()
  const lookUp = async (folder: string): Promise<{ path: string; stats: Stats }[]> => {
    const paths = new Set(words.slice(0, MAX_WORDS).map(word => resolve(folder, word)))
    const inside = [...paths].filter(path => isWithin(root, path))
    return successes(inside.map(async path => ({ path, stats: await lstat(path) })))
  }
  const fromRoot = await lookUp(root)
  // The command may have gone into a folder that it names.
  const folders = fromRoot.filter(({ path, stats }) => stats.isDirectory() && path !== root).slice(0, MAX_FOLDERS)
  const found = [fromRoot, ...(await Promise.all(folders.map(({ path }) => lookUp(path))))].flat()
  const small = found.filter(({ stats }) => stats.isFile() && stats.size <= MAX_FILE_BYTES).slice(0, MAX_FILES)
  const files = await successes(small.map(async ({ path }) => ({ path, base64: await readFile(path, 'base64') })))
  return { timeMs, files }
}

async function successes<T>(attempts: Promise<T>[]): Promise<T[]> {
  const outcomes = await Promise.allSettled(attempts)
  return outcomes.flatMap(outcome => (outcome.status === 'fulfilled' ? [outcome.value] : []))
}
