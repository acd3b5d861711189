#!/usr/bin/env node
// The bin `dsh-cassette`, and the entry `dsh-retake/cassette/cli`.
import { existsSync, realpathSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { native } from '../core/native.js'

interface Io {
  out(text: string): void
  err(text: string): void
}

const terminal: Io = { out: text => console.log(text), err: text => console.error(text) }

/** Runs the command line, without the program's name, and resolves to its exit status. */
export async function runCli(args: readonly string[], io: Io = terminal): Promise<number> {
  const { out, err, status } = JSON.parse(await native.runCassetteCli([...args])) as { out: string[]; err: string | null; status: number }
  for (const text of out) io.out(text)
  if (err !== null) io.err(err)
  return status
}

function isMainModule(): boolean {
  const script = process.argv[1]
  return script !== undefined && existsSync(script) && realpathSync(script) === realpathSync(fileURLToPath(import.meta.url))
}

// No top-level await, so that `require` can load this too.
if (isMainModule()) void runCli(process.argv.slice(2)).then(status => (process.exitCode = status))
