import assert from 'node:assert/strict'
import { setTimeout as sleep } from 'node:timers/promises'

const PATIENCE_MS = 120_000

/** Waits for a condition, and fails if it never holds. */
export async function until(isReady: () => unknown): Promise<void> {
  const deadline = Date.now() + PATIENCE_MS
  while (!(await isReady())) {
    assert.ok(Date.now() < deadline, `never true: ${isReady}`)
    await sleep(5)
  }
}

/** The options of a test that needs something of the machine. CI provides all of it, so there the test runs and fails. */
export function needs(what: string, isPresent: boolean): { skip: string | false } {
  return { skip: !isPresent && !process.env.CI && `needs ${what}` }
}
