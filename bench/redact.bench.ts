// Accuracy and speed of the redactor beside secretlint. See docs/benchmarks/redaction.md.
import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { lintSource } from '@secretlint/core'
import { creator } from '@secretlint/secretlint-rule-preset-recommend'
import { redact } from 'dsh-retake'
import {
  changedLines,
  firstCorpus,
  fourthCorpus,
  generators,
  groupOf,
  isWrong,
  rowsOf,
  thirdCorpus,
  type Row,
} from '../__test__/redact/corpus.ts'
import { corpus as heldOut } from '../__test__/redact/held-out/corpus.ts'
import { secondCorpus } from '../__test__/redact/second-corpus.ts'
import { projectRoot, tempDir } from '../__test__/support/files.ts'
import { ALPHANUMERIC, seeded } from '../__test__/support/random.ts'
import { elapsedMs, median, printTable, takeTurns } from './measure.ts'

const SEEDS = [101, 102, 103, 104, 105]

async function secretlint(content: string): Promise<string> {
  const config = { rules: [{ id: '@secretlint/secretlint-rule-preset-recommend', rule: creator }] }
  const { messages } = await lintSource({
    source: { content, filePath: 'output.log', ext: '.log', contentType: 'text' },
    options: { config, noPhysicFilePath: true },
  })
  let [output, copied] = ['', 0]
  for (const {
    range: [start, end],
  } of messages.toSorted((a, b) => a.range[0] - b.range[0])) {
    if (start >= copied) output += `${content.slice(copied, start)}[REDACTED]`
    copied = Math.max(copied, end)
  }
  return output + content.slice(copied)
}

const retake = (text: string): string => redact(text).text
const verdict = (isMet: boolean): string => (isMet ? 'met' : 'MISSED')

/** Secrets are counted one by one, and harmless text by its lines. */
async function score(rows: Row[], redactor: (text: string) => string | Promise<string>) {
  let [count, wrong] = [0, 0]
  for (const row of rows) {
    const output = await redactor(row.text)
    if (row.secret === undefined) {
      const { lines, changed } = changedLines(row.text, output)
      count += lines
      wrong += changed
    } else {
      count += 1
      wrong += Number(isWrong(row, output))
    }
  }
  return { count, percentWrong: (100 * wrong) / count }
}

async function accuracy(): Promise<void> {
  const corpora = {
    'held out': (seed: number) => rowsOf(heldOut(seed)),
    first: firstCorpus,
    second: secondCorpus,
    third: thirdCorpus,
    fourth: fourthCorpus,
  }
  const table = []
  for (const [name, corpus] of Object.entries(corpora)) {
    const groups = Object.groupBy(SEEDS.flatMap(corpus), groupOf)
    for (const [group, allowed] of [
      ['plain', 2],
      ['disguised', 10],
      ['harmless', 0.5],
    ] as const) {
      const rows = groups[group]
      if (!rows) continue
      const [ours, theirs] = [await score(rows, retake), await score(rows, secretlint)]
      const shown = (wrong: number): string =>
        group === 'harmless' ? `${wrong.toFixed(2)}%` : `${(100 - wrong).toFixed(1)}%`
      const [measure, bound] = group === 'harmless' ? ['harmless lines changed', '≤'] : [`${group} caught`, '≥']
      table.push([
        name,
        measure,
        String(ours.count),
        shown(ours.percentWrong),
        shown(theirs.percentWrong),
        `${bound} ${shown(allowed)}`,
        verdict(ours.percentWrong <= allowed),
      ])
    }
  }
  printTable(['corpus', 'measure', 'of', 'retake', 'secretlint', 'target', ''], table)
}

async function speed(): Promise<void> {
  const folder = tempDir({
    corpus: firstCorpus(SEEDS[0]!)
      .map(row => JSON.stringify(row))
      .join('\n'),
  })
  const log = execFileSync(process.execPath, [join(generators, 'make-log.mjs'), join(folder, 'corpus')], {
    encoding: 'utf8',
    maxBuffer: 1 << 26,
  })
  const ms = await takeTurns(9, {
    retake: () => elapsedMs(() => retake(log)),
    secretlint: () => elapsedMs(() => secretlint(log)),
  })
  const ratio = ms.secretlint / ms.retake
  printTable(
    ['input', 'retake ms', 'secretlint ms', 'times as fast', 'target', ''],
    [['20 MB log', ms.retake, ms.secretlint, ratio, '≥ 2', verdict(ratio >= 2)]],
  )
}

async function hostile(): Promise<void> {
  const units = {
    'a-a-a-': 'a-',
    base64: seeded(1).text(`${ALPHANUMERIC}+/`, 4096),
    'unclosed key headers': `-----BEGIN ${'PRIVATE'} KEY-----`,
    'the same, one a line': `-----BEGIN ${'PRIVATE'} KEY-----\n`,
    'password=': 'password=',
    'token=token=': 'token=',
    'fields of records': 'name=password value=',
    'rows of a table': '| password | word |\n',
    'a secret in every row': `| password | ${seeded(3).text(ALPHANUMERIC, 16)} |\n`,
    'connection strings': 'Server=a;pwd=',
    'values that never end': `password{value=${seeded(4).text(ALPHANUMERIC, 170)}`,
    'UTF-16': 'a\0',
    'password="': 'password="',
    'sk-sk-': 'sk-',
    'joined tokens': `ghp_${seeded(2).text(ALPHANUMERIC, 36)}-`,
    'eyJ-eyJ-': 'eyJ-',
    '://a:': '://a:',
    'nested escapes': '\\\\%2525&amp;amp;',
  }
  const table = []
  for (const [name, unit] of Object.entries(units)) {
    const timed = (bytes: number) => () => elapsedMs(() => retake(unit.repeat(bytes / unit.length)))
    // Both fit in one window, within which a quadratic rule would show.
    const { small, large } = await takeTurns(3, { small: timed(250e3), large: timed(1e6) })
    table.push([name, small, large, await timed(4e6)(), large / small, verdict(large / small < 8)])
  }
  printTable(['hostile text', '0.25 MB ms', '1 MB ms', '4 MB ms', 'growth to 1 MB (linear 4, quadratic 16)', ''], table)
}

function startUp(): void {
  const script = `const { redact } = await import('dsh-retake')
    const start = performance.now(); redact('test auth::token ... ok'); console.log(performance.now() - start)`
  const once = (): number =>
    Number(
      execFileSync(process.execPath, ['--input-type=module', '-e', script], { cwd: projectRoot, encoding: 'utf8' }),
    )
  printTable(['start-up', 'ms'], [['first call in a process', median(Array.from({ length: 7 }, once))]])
}

await accuracy()
await speed()
await hostile()
startUp()
