// One agent run in the real web host, then what a person does with it in a browser. The tests build on each other.
import assert from 'node:assert/strict'
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { after, afterEach, before, describe, test } from 'node:test'
import { tempDir } from '../support/files.ts'
import { eventually, needsBrowser, openTab, picture, startSite, texts } from './browser.ts'
import { PROMPTS, SHOP, shopAgent } from './shop.ts'

describe('the Checkpoints tab after an agent run', needsBrowser, () => {
  const root = tempDir(SHOP)
  const read = path => readFileSync(join(root, path), 'utf8')
  const stamps = () => readdirSync(root, { recursive: true }).map(path => [path, statSync(join(root, path)).ctimeMs])
  let site, sessionId, page, tab, stampsBefore

  const step = text => tab.locator('.rt-step', { hasText: text })
  const steps = async () =>
    (await texts(tab.locator('.rt-session').first().locator('.rt-step'))).map(text =>
      text.replace(/^\d\d:\d\d:\d\d /, ''),
    )
  const changedFiles = () => texts(tab.locator('.rt-file h4'))
  const command = () => tab.locator('.rt-command code').innerText()

  async function closeSettings() {
    await page.keyboard.press('Escape')
    await page.locator('.rt-details').waitFor({ state: 'detached' })
    await page.keyboard.press('Escape')
    await tab.waitFor({ state: 'detached' })
  }

  async function send(text) {
    await page.locator('[contenteditable=true]').fill(text)
    await page.keyboard.press('Enter')
  }

  async function answer(label) {
    await page.getByRole('radio', { name: label }).click()
    await page.getByRole('button', { name: 'Submit' }).click()
  }

  before(async () => {
    site = await startSite(shopAgent)
    sessionId = await site.web.openSession(root)
    await site.web.prompt(sessionId, PROMPTS.discounts)
    await site.web.prompt(sessionId, PROMPTS.quantities)
    await site.web.prompt(sessionId, PROMPTS.cents)
    await site.web.command(sessionId, '/checkpoint note all in cents')
    await site.web.request('session/rename', { sessionId, title: 'Checkout' })
    stampsBefore = stamps()
    page = await site.visit()
    await page.getByText('Checkout').first().click()
    tab = await openTab(page)
  })
  afterEach(t => picture(page, t.name))
  after(() => site?.close())

  test('groups tool calls by session and prompt, each with what it changed', async () => {
    await eventually(steps, [
      'all in cents',
      'End of the turn',
      'bash node scripts/to-cents.js && node --test 3 files +6 −5',
      'write scripts/to-cents.js 1 file +11',
      'write src/money.js 1 file +3',
      'End of the turn',
      'edit src/cart.js 1 file +1 −1',
      'End of the turn',
      'write test/cart.test.js 1 file +8',
      'edit src/cart.js 1 file +3 −1',
      'write src/discounts.js 1 file +8',
    ])
    assert.deepEqual(await texts(tab.locator('.rt-prompt h4')), [
      `Turn 3 ${PROMPTS.cents}`,
      `Turn 2 ${PROMPTS.quantities}`,
      `Turn 1 ${PROMPTS.discounts}`,
    ])
    assert.match((await texts(tab.locator('.rt-session h3')))[0], /^Checkout Current 11 checkpoints/)
    assert.match(await tab.getByRole('meter').getAttribute('aria-valuetext'), /^[\d.]+ kB of 536\.9 MB$/)
  })

  test('shows what a step changed, unified and side by side', async () => {
    await step('node --test').click()
    await eventually(changedFiles, ['src/cart.js +3 −2', 'src/tax.js +1 −1', 'test/cart.test.js +2 −2'])
    const changedRows = () =>
      texts(tab.getByRole('region', { name: 'src/tax.js' }).locator('tr:has([data-kind=added], [data-kind=removed])'))
    assert.deepEqual(await changedRows(), [
      '4 return net * RATES[country]',
      '4 return Math.round(net * RATES[country])',
    ])
    await tab.getByLabel('Side by side').check()
    assert.deepEqual(await changedRows(), ['4 return net * RATES[country] 4 return Math.round(net * RATES[country])'])
    assert.deepEqual((await texts(tab.getByRole('region', { name: 'src/cart.js' }).locator('mark'))).slice(0, 2), [
      'price',
      'cents',
    ])
  })

  test('compares any two checkpoints, in either direction', async () => {
    const target = await tab.locator('option', { hasText: 'write src/money.js' }).getAttribute('value')
    await tab.getByLabel('Compare with').selectOption(target)
    await eventually(changedFiles, ['scripts/to-cents.js removed −11', 'src/money.js removed −3'])
    await step('write test/cart.test.js').click()
    await eventually(changedFiles, ['src/cart.js +1 −1', 'test/cart.test.js added +8'])
  })

  test('has changed no file by being looked at, and compares with the workspace as it is now', async () => {
    await step('all in cents').click()
    await tab.getByLabel('Compare with').selectOption('Workspace now')
    await tab.getByText('No differences').waitFor()
    await tab.getByLabel('Restore', { exact: true }).check()
    await tab.getByText('No file needs to be written').waitFor()
    assert.deepEqual(stamps(), stampsBefore)

    await tab.getByLabel('Changes', { exact: true }).check()
    writeFileSync(join(root, 'README.md'), '# Shop\n\nMy own words.\n')
    await tab.getByRole('button', { name: 'Refresh' }).click()
    await eventually(changedFiles, ['README.md +1 −1'])
  })

  test('works by keyboard, and Escape leaves Settings open', async () => {
    const focused = () => page.evaluate(() => document.activeElement.textContent)
    await page.keyboard.press('Escape')
    await tab.locator('.rt-details').waitFor({ state: 'detached' })
    assert.match(await focused(), /all in cents/)
    for (const key of ['Shift+Tab', 'Enter']) await page.keyboard.press(key)
    assert.deepEqual(await steps(), [])
    for (const key of ['Enter', 'Tab', 'End', 'Home', 'ArrowDown', 'ArrowDown', 'ArrowDown', 'Enter'])
      await page.keyboard.press(key)
    await eventually(changedFiles, ['scripts/to-cents.js added +11'])
    await page.keyboard.press('ArrowDown')
    await eventually(changedFiles, ['src/money.js added +3'])
    while (!(await page.evaluate(() => document.activeElement.matches('[type=radio]'))))
      await page.keyboard.press('Tab')
    await page.keyboard.press('ArrowRight')
    assert.match(await command(), /^\/rewind workspace [0-9a-f]{8}$/)
  })

  test('yields a command that restores the ticked files once it is approved, and marks the guard', async () => {
    await step('node --test').click()
    const ticks = async () =>
      (await texts(tab.locator('.rt-ticks label'))).map(text => text.replace(/ [\d.]+ (B|kB)$/, ''))
    await eventually(ticks, [
      '4 of 4 files 4 unchanged',
      'README.md overwrite changed outside the agent',
      'src/cart.js overwrite',
      'src/tax.js overwrite',
      'test/cart.test.js overwrite',
    ])
    await tab.getByLabel('4 of 4 files').click()
    await tab.getByText('Tick at least one file.').waitFor()
    assert.equal(await tab.getByRole('button', { name: 'Copy' }).count(), 0)
    await tab.getByRole('checkbox', { name: 'src/tax.js' }).check()
    assert.equal(await tab.locator('.rt-tick-all .rt-size').innerText(), `${SHOP['src/tax.js'].length} B`)
    await tab.getByRole('button', { name: 'Copy' }).click()
    await tab.getByRole('button', { name: 'Copied' }).waitFor()
    await picture(page, 'restore')
    const copied = await page.evaluate(() => navigator.clipboard.readText())
    const [, id] = /^\/rewind workspace (\w{8}) --files src\/tax\.js$/.exec(copied)

    await closeSettings()
    await send(copied)
    await page.getByRole('radio', { name: 'Restore files' }).waitFor()
    assert.match(read('src/tax.js'), /Math\.round/)
    await answer('Restore files')
    await eventually(() => read('src/tax.js'), SHOP['src/tax.js'])
    assert.match(read('src/cart.js'), /item\.cents/)
    assert.match(read('README.md'), /My own words/)

    // Commands run in turn, so this one returns once the rewind has ended.
    await site.web.command(sessionId, '/rewind list')
    tab = await openTab(page)
    await eventually(async () => (await steps())[0], `Guard Before the rewind to #${id} 1 file +1 −1`)
  })

  test('/rewind goes from its question to a prompt in the forked child', async () => {
    await step('write src/money.js').click()
    await tab.getByLabel('Restore', { exact: true }).check()
    await tab.getByLabel('Files and conversation').check()
    await eventually(() => texts(tab.locator('.rt-paths')), ['2 newer files stay scripts/to-cents.js src/money.js'])
    await tab.getByLabel('Move newer files aside').check()
    await tab.getByText(/paths would be moved out of the workspace/).waitFor()
    await picture(page, 'restore exact')
    const line = await command()
    assert.match(line, /^\/rewind \w{8} --exact$/)

    await closeSettings()
    await send(line)
    await answer('Restore')
    await eventually(
      () =>
        page
          .locator('[contenteditable=true]')
          .innerText()
          .then(text => text.trim()),
      PROMPTS.cents,
    )
    await picture(page, 'forked')
    await page.getByRole('treeitem', { name: `Rewound #${line.split(' ')[1]}` }).waitFor()
    await page.getByText(PROMPTS.quantities, { exact: true }).waitFor()
    assert.match(read('src/cart.js'), /item\.price \* item\.quantity/)
    assert.equal(existsSync(join(root, 'src/money.js')), false)

    await send('Where were we?')
    await page.getByText('Ready.', { exact: true }).waitFor()
    const request = site.host.model.requests.at(-1)
    assert.notEqual(request.sessionId, sessionId)
    assert.deepEqual(
      Object.values(PROMPTS).map(prompt => request.userTexts.includes(prompt)),
      [true, true, false],
    )
    assert.ok(request.userTexts.includes('Where were we?'))
  })

  test('follows the host into Chinese and the dark theme, and fits a small window', async () => {
    const small = await site.visit({ locale: 'zh-CN', colorScheme: 'dark', viewport: { width: 1100, height: 700 } })
    const chinese = await openTab(small)
    await chinese.locator('.rt-step', { hasText: 'node --test' }).click()
    await chinese.getByText('3 个文件有改动').waitFor()
    await picture(small, 'dark')
    const brightness = property =>
      chinese
        .locator('.rt-frame')
        .evaluate((frame, name) => Number(/\d+/.exec(getComputedStyle(frame)[name])), property)
    assert.ok((await brightness('backgroundColor')) < 80 && (await brightness('color')) > 200)

    await chinese.getByLabel('恢复', { exact: true }).check()
    await chinese.getByRole('button', { name: '复制' }).waitFor()
    await picture(small, 'dark restore')

    await small.setViewportSize({ width: 400, height: 700 })
    const overflows = await chinese
      .locator('.rt-details, .rt-pane')
      .evaluateAll(panes => panes.map(pane => pane.scrollWidth > Math.min(pane.clientWidth, 400)))
    await picture(small, 'narrow')
    assert.deepEqual(overflows, [false, false])
  })
})
