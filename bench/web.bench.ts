// The Checkpoints tab with 1,000 checkpoints, beside the same tab with 50. See docs/benchmarks/timeline.md.
import type { Locator } from 'playwright-core'
import { tempDir, writeFiles } from '../__test__/support/files.ts'
import { needsBrowser, openTab, startSite } from '../__test__/web/browser.ts'
import { Store } from '../dist/checkpoint/store.js'
import { elapsedMs, median, printTable } from './measure.ts'

const ROUNDS = 7
const ALLOWED_RATIO = 3
const snapshotDir = tempDir()

async function workspaceWith(checkpoints: number): Promise<string> {
  const root = tempDir(
    Object.fromEntries(Array.from({ length: 200 }, (_, at) => [`src/${at}.js`, `export const n = ${at}\n`])),
  )
  const store = new Store({ root, snapshotDir, settings: () => ({ maxSnapshots: checkpoints }) })
  for (let at = 0; at < checkpoints; at++) {
    writeFiles(root, { [`src/${at % 200}.js`]: `export const step = ${at}\n` })
    const turn = 1 + Math.floor(at / 10)
    await store.call('capture', {
      label: {
        sessionId: 'session-1',
        kind: 'mutation',
        turn,
        prompt: `Task ${turn}`,
        calls: [{ name: 'bash', summary: `step-${at}.` }],
      },
    })
  }
  await store.close()
  return root
}

/** Playwright's own waiting backs off, which would round the times up. */
const until = (tab: Locator, selector: string, count: number) =>
  tab.page().waitForFunction(`document.querySelectorAll('${selector}').length === ${count}`)

async function useOnce(tab: Locator, root: string): Promise<Record<string, number>> {
  const timed = (act: () => Promise<unknown>, selector: string, count: number) =>
    elapsedMs(() => act().then(() => until(tab, selector, count)))
  await tab.getByRole('searchbox').fill('')
  return {
    'Show the timeline, with counts': await timed(
      () => tab.getByLabel('Workspace', { exact: true }).selectOption(root),
      '.rt-step .rt-totals',
      49,
    ),
    'Open a diff': await timed(() => tab.locator('.rt-step').nth(1).click(), '.rt-lines', 1),
    Search: await timed(() => tab.getByRole('searchbox').fill('step-3.'), '.rt-step', 1),
  }
}

async function compare(): Promise<void> {
  const [blank, few, many] = [await workspaceWith(1), await workspaceWith(50), await workspaceWith(1000)]
  const site = await startSite(() => 'Ready.', { patch: [{ id: 'checkpoint-rewind', config: { snapshotDir } }] })
  const samples = new Map([few, many].map(root => [root, [] as Record<string, number>[]]))
  try {
    const tab = await openTab(await site.visit())
    for (let round = 0; round < ROUNDS; round++) {
      for (const [root, times] of samples) {
        await tab.getByLabel('Workspace', { exact: true }).selectOption(blank)
        await tab.getByText('1 checkpoint', { exact: true }).waitFor()
        times.push(await useOnce(tab, root))
        await tab.getByRole('button', { name: 'Close' }).click()
      }
    }
  } finally {
    await site.close()
  }
  const rows = Object.keys(samples.get(few)![0]!).map(action => {
    const [small, large] = [few, many].map(root => median(samples.get(root)!.map(times => times[action]!))) as [
      number,
      number,
    ]
    return [
      action,
      small,
      large,
      large / small,
      `≤ ${ALLOWED_RATIO}: ${large / small <= ALLOWED_RATIO ? 'met' : 'MISSED'}`,
    ]
  })
  printTable(['Action', '50 checkpoints, ms', '1,000 checkpoints, ms', 'Ratio', 'Target'], rows)
}

if (needsBrowser.skip) console.log(needsBrowser.skip)
else await compare()
