#!/usr/bin/env node
// The bin `dsh-cassette`, and the entry `dsh-retake/cassette/cli`.
import { existsSync, realpathSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { describeError } from '../core/errors.js'

interface Io {
  out(text: string): void
  err(text: string): void
}

const terminal: Io = { out: text => console.log(text), err: text => console.error(text) }

/** Runs the command line, without the program's name, and resolves to its exit status. */
export async function runCli(args: readonly string[], io: Io = terminal): Promise<number> {
  // Loaded here, so that the bin can say in one line that the core is missing.
  const { native } = await import('../core/native.js')
  const { out, err, status } = JSON.parse(await native.runCassetteCli([...args])) as {
    out: string[]
    err: string | null
    status: number
  }
  for (const text of out) io.out(text)
  if (err !== null) io.err(err)
  return status
}

function isMainModule(): boolean {
  const script = process.argv[1]
  return (
    script !== undefined && existsSync(script) && realpathSync(script) === realpathSync(fileURLToPath(import.meta.url))
  )
}

async function main(): Promise<void> {
  process.exitCode = await runCli(process.argv.slice(2)).catch((error: unknown) => {
    terminal.err(`dsh-cassette: ${describeError(error)}`)
    return 1
  })
}

// No top-level await, so that `require` can load this too.
if (isMainModule()) void main()
