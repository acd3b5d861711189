// The button under an answer, the Timeline tab and the commands' cards, in a browser on each host.
import assert from 'node:assert/strict'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { after, afterEach, before, describe, test } from 'node:test'
import { tempDir } from '../support/files.ts'
import { CURRENT, OLDEST, PREVIOUS } from '../support/releases.ts'
import { eventually, needsBrowser, picture, startSite, texts } from './browser.ts'
import { PROMPTS, SHOP, shopAgent } from './shop.ts'

const editorOf = page => page.locator('[contenteditable=true], textarea').first()
const draftOf = page => editorOf(page).evaluate(editor => editor.value ?? editor.innerText.trim())

async function send(page, text) {
  await editorOf(page).fill(text)
  await page.keyboard.press('Enter')
}

async function answer(page, name) {
  await page.getByRole('radio', { name }).click()
  await page.getByRole('button', { name: /^(Submit|提交)$/ }).click()
}

for (const [name, release] of Object.entries({ current: CURRENT, previous: PREVIOUS, oldest: OLDEST })) {
  describe(`a conversation on the ${name} host`, needsBrowser, () => {
    let site, page
    let opened = 0
    async function openShop(prompts, options) {
      const root = tempDir(SHOP)
      const sessionId = await site.web.openSession(root)
      for (const prompt of prompts) await site.web.prompt(sessionId, prompt)
      const title = `Shop ${++opened}`
      await site.web.request('session/rename', { sessionId, title })
      await page?.close()
      page = await site.visit(options)
      await page.getByText(title).first().click()
      await page
        .getByText('Done.', { exact: true })
        .nth(prompts.length - 1)
        .waitFor()
      const read = path => (existsSync(join(root, path)) ? readFileSync(join(root, path), 'utf8') : undefined)
      return { root, sessionId, read }
    }

    before(async () => (site = await startSite(shopAgent, {}, release)))
    afterEach(t => picture(page, `${name} ${t.name}`))
    after(() => site?.close())

    test('four clicks rewind a turn, and the new session opens with its prompt', async () => {
      const { read } = await openShop(Object.values(PROMPTS))
      await page.getByRole('button', { name: 'Rewind to before this turn' }).last().click()
      await picture(page, `${name} menu`)
      await page.getByRole('menuitem', { name: 'Files and conversation' }).click()
      await page.locator('.rt-card').getByText('Details', { exact: true }).waitFor()
      await picture(page, `${name} question`)
      const isUncovered = option => {
        const { x, y, width, height } = option.getBoundingClientRect()
        return option.contains(document.elementFromPoint(x + width / 2, y + height / 2))
      }
      assert.ok(await page.getByRole('radio', { name: 'Cancel' }).evaluate(isUncovered))
      await answer(page, /move the agent's 2 new file/)
      await eventually(() => draftOf(page), PROMPTS.cents)
      assert.deepEqual([read('src/money.js'), read('src/tax.js')], [undefined, SHOP['src/tax.js']])
      assert.equal(await page.getByText('Done.', { exact: true }).count(), 2)
    })

    if (release !== CURRENT) return

    test('the timeline follows the agent, finds files, and restores with no command to copy', async () => {
      const { root, sessionId, read } = await openShop([PROMPTS.discounts])
      await page.getByRole('tab', { name: 'Timeline' }).click()
      const view = page.locator('.rt-view')
      await view.getByText('write src/discounts.js').waitFor()
      await site.web.prompt(sessionId, PROMPTS.cents)
      await view.getByText('node --test').waitFor()
      await picture(page, 'timeline')
      await view.getByRole('searchbox').fill('tax.js')
      await eventually(
        async () => (await texts(view.locator('.rt-step code'))).join(),
        'node scripts/to-cents.js && node --test',
      )
      const undo = view.getByRole('button', { name: 'Undo last turn' })
      await undo.waitFor()
      await view.locator('.rt-step').click()
      await undo.waitFor({ state: 'detached' })
      await view.getByLabel('Restore', { exact: true }).check()
      writeFileSync(join(root, 'README.md'), 'mine')
      await view.getByRole('button', { name: 'Take back this step only' }).click()
      await answer(page, 'Take back')
      await page
        .locator('.rt-dock')
        .getByText(/took back the changes of turn 2/)
        .waitFor()
      await view.getByText('Taken back').waitFor()
      assert.deepEqual([read('src/tax.js'), read('README.md')], [SHOP['src/tax.js'], 'mine'])
    })

    test('by keyboard at 390 px and in Chinese, a rewind to the first prompt leads to a visible session', async () => {
      const { read } = await openShop([PROMPTS.discounts], { locale: 'zh-CN' })
      await page.setViewportSize({ width: 390, height: 800 })
      await page.getByRole('button', { name: '回退到这一轮之前' }).focus()
      await page.keyboard.press('Enter')
      await eventually(() => page.evaluate(() => document.activeElement.textContent), '文件和对话')
      const { x, width } = await page.getByRole('menu').boundingBox()
      assert.ok(x >= 0 && x + width <= 390)
      await picture(page, 'narrow menu')
      await page.keyboard.press('Enter')
      await page.getByText('回退到此检查点？').first().waitFor()
      await picture(page, 'narrow question')
      await eventually(() => page.evaluate(() => document.activeElement.role), 'radio')
      await answer(page, /移走智能体新建的 2 个文件/)
      await eventually(() => draftOf(page), PROMPTS.discounts)
      await page
        .locator('.rt-dock')
        .getByText(/恢复了 1 个文件/)
        .waitFor()
      assert.equal(read('src/cart.js'), SHOP['src/cart.js'])
    })

    test('a bisection shows its progress and can be stopped', async () => {
      await openShop([PROMPTS.discounts])
      await send(page, '/rewind bisect sleep 600')
      await page.getByText(/^Bisecting: \S/).waitFor()
      await picture(page, 'bisecting')
      await page.locator('.rt-progress').getByRole('button', { name: 'Stop' }).click()
      await page.getByText(/rewind: CANCELLED/).waitFor()
    })

    test('a session with no prompt shows the result of a command', async () => {
      await page
        .getByRole('button', { name: /^New Session/i })
        .last()
        .click()
      await page.getByText('Done.', { exact: true }).waitFor({ state: 'detached' })
      await send(page, '/rewind help')
      await page.getByText('find the step that broke').waitFor()
    })
  })
}
