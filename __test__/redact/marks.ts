import assert from 'node:assert/strict'
import { redact, type RedactOptions } from 'dsh-retake'

/** Checks that what stands between « and » becomes a mark, and that nothing else changes. */
export function assertRedacts(lines: string[], options?: RedactOptions): void {
  const actual = lines.map(line => redact(line.replaceAll(/[«»]/g, ''), options))
  const expected = lines.map(line => ({
    text: line.replaceAll(/«.*?»/gs, '[REDACTED]'),
    count: line.split('«').length - 1,
  }))
  assert.deepEqual(actual, expected)
}
