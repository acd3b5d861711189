// Retakes the pictures in docs/images from a scripted run in the real host: `npx node __test__/web/screenshot.ts`.
import { join } from 'node:path'
import { projectRoot, tempDir, writeFiles } from '../support/files.ts'
import { startSite } from './browser.ts'
import { PROMPTS, SHOP, shopAgent } from './shop.ts'

const images = join(projectRoot, 'docs', 'images')
const root = join(tempDir(), 'shop')
writeFiles(root, SHOP)
const { web, visit, close } = await startSite(shopAgent)
try {
  const sessionId = await web.openSession(root)
  await web.prompt(sessionId, PROMPTS.discounts)
  await web.prompt(sessionId, PROMPTS.quantities)
  await web.command(sessionId, '/checkpoint note Tests pass here')
  await web.prompt(sessionId, PROMPTS.cents)
  await web.request('session/rename', { sessionId, title: 'Discount codes' })

  const page = await visit({
    viewport: { width: 1400, height: 800 },
    deviceScaleFactor: 1.5,
    reducedMotion: 'no-preference',
  })
  await page.getByText('Discount codes').first().click()
  await page.getByRole('button', { name: 'Rewind to before this turn' }).nth(2).click()
  await page.getByRole('menuitem', { name: 'Files and conversation' }).hover()
  const { y } = (await page.getByText(PROMPTS.cents, { exact: true }).last().boundingBox())!
  const clip = { x: 450, y: y - 14, width: 780, height: 366 }
  await page.screenshot({ path: join(images, 'rewind-button.png'), clip })
  await page.keyboard.press('Escape')

  await page.getByRole('tab', { name: 'Timeline' }).click()
  const tab = page.locator('.rt-view')
  await tab.locator('.rt-step', { hasText: 'node --test' }).click()
  await tab.getByLabel('Side by side').check()
  await tab.locator('.rt-lines').first().waitFor()
  await tab.locator('.rt-step .rt-totals').first().waitFor()
  await page.screenshot({ path: join(images, 'checkpoints.png') })
} finally {
  await close()
}
