// What can be noted at once when a call ends, in a workspace whose scan takes too long for the agent to wait for it.
import { lstat, readFile } from 'node:fs/promises'
import { resolve } from 'node:path'
import { isWithin } from '../core/paths.js'
import type { CallEnd } from '../core/wire.js'

const MAX_WORDS = 500
const MAX_FILES = 16
const MAX_FILE_BYTES = 1 << 20
const QUOTED_OR_BARE = /(?<=')[^'\n]+(?=')|(?<=")[^"\n]+(?=")|[^\s'"`;|&<>()=]+/g

/** What may be the paths in a call's path or command. */
export const wordsOf = (text: string): string[] => [text, ...(text.match(QUOTED_OR_BARE) ?? [])].slice(0, MAX_WORDS)

export async function noteCallEnd(root: string, words: string[]): Promise<CallEnd> {
  const timeMs = Date.now()
  const paths = [...new Set(words.slice(0, MAX_WORDS).map(word => resolve(root, word)))].filter(path =>
    isWithin(root, path),
  )
  const stats = await Promise.all(paths.map(path => lstat(path).catch(() => undefined)))
  const small = paths.filter((_, at) => stats[at]?.isFile() && stats[at].size <= MAX_FILE_BYTES)
  const read = small.slice(0, MAX_FILES).map(async path => ({ path, base64: await readFile(path, 'base64') }))
  const files = (await Promise.allSettled(read)).flatMap(file => (file.status === 'fulfilled' ? [file.value] : []))
  return { timeMs, files }
}
