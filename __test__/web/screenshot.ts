// Retakes docs/images/checkpoints.png from a scripted run in the real host: `npx node __test__/web/screenshot.ts`.
import { join } from 'node:path'
import { approve } from '../support/driver.ts'
import { projectRoot, tempDir, writeFiles } from '../support/files.ts'
import { openTab, startSite } from './browser.ts'
import { PROMPTS, SHOP, shopAgent } from './shop.ts'

const root = join(tempDir(), 'shop')
writeFiles(root, SHOP)
const { web, visit, close } = await startSite(shopAgent)
try {
  const sessionId = await web.openSession(root)
  await web.prompt(sessionId, PROMPTS.discounts)
  await web.prompt(sessionId, PROMPTS.quantities)
  await web.command(sessionId, '/checkpoint note Tests pass here')
  await web.prompt(sessionId, PROMPTS.cents)
  await web.command(sessionId, '/rewind workspace step 3 --files src/tax.js', approve)
  await web.request('session/rename', { sessionId, title: 'Discount codes' })

  const page = await visit({
    viewport: { width: 1400, height: 800 },
    deviceScaleFactor: 1.5,
    reducedMotion: 'no-preference',
  })
  await page.getByText('Discount codes').first().click()
  const tab = await openTab(page)
  await tab.locator('.rt-step', { hasText: 'node --test' }).click()
  await tab.getByLabel('Side by side').check()
  await tab.locator('.rt-lines').first().waitFor()
  await tab.locator('.rt-step .rt-totals').first().waitFor()
  await page.screenshot({ path: join(projectRoot, 'docs', 'images', 'checkpoints.png') })
} finally {
  await close()
}
