// Headless Chromium on the real web host.
import assert from 'node:assert/strict'
import { existsSync, writeFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { chromium, type Browser, type BrowserContextOptions, type Locator, type Page } from 'playwright-core'
import type { DriverOptions } from '../support/driver.ts'
import { createHost, type Host } from '../support/host.ts'
import { CURRENT, type Release } from '../support/releases.ts'
import type { Script } from '../support/scripted-model.ts'
import { startWeb, type WebDriver } from '../support/web-driver.ts'
import { needs } from '../support/conditions.ts'

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable']
const QUIET = [
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
]
const PATIENCE_MS = 60_000

const onPath = (process.env.PATH ?? '').split(delimiter).flatMap(folder => NAMES.map(name => join(folder, name)))
const executablePath = (process.env.RETAKE_BROWSER ? [process.env.RETAKE_BROWSER] : onPath).find(existsSync)

/** The options of a test that needs a browser. */
export const needsBrowser = needs('chromium on PATH, or its path in RETAKE_BROWSER', executablePath !== undefined)

export interface Site {
  host: Host
  web: WebDriver
  /** A new visitor, in English unless `options` say otherwise. */
  visit(options?: BrowserContextOptions): Promise<Page>
  /** Fails if a page threw, or asked for anything that is not on the host. */
  close(): Promise<void>
}

export async function startSite(script: Script, options?: DriverOptions, release: Release = CURRENT): Promise<Site> {
  const host = await createHost(script, release)
  if (release !== CURRENT)
    writeFileSync(join(host.home, 'settings.yaml'), "ui-onboarding: { welcomeNoticeVersion: '2026-08-13.1' }\n")
  const web = await startWeb(host, options).catch(async (error: unknown) => {
    await host.close()
    throw error
  })
  const faults: string[] = []
  let browser: Browser | undefined

  async function visit(contextOptions?: BrowserContextOptions): Promise<Page> {
    browser ??= await chromium.launch({ executablePath, args: QUIET })
    const defaults = {
      locale: 'en-US',
      viewport: { width: 1440, height: 900 },
      permissions: ['clipboard-read', 'clipboard-write'],
    }
    const page = await browser.newPage({ ...defaults, reducedMotion: 'reduce', ...contextOptions })
    page.setDefaultTimeout(PATIENCE_MS)
    page.on('pageerror', error => faults.push(String(error.stack)))
    page.on(
      'request',
      request =>
        /^https?:/.test(request.url()) &&
        !request.url().startsWith(new URL(web.url).origin) &&
        faults.push(`asked for ${request.url()}`),
    )
    // On a machine with no network, the page would not connect even to its own host.
    await page.addInitScript(() => Object.defineProperty(navigator, 'onLine', { value: true }))
    await page.goto(web.url)
    // With no GPU, the blur behind the host's dialogs costs more than all else on the page.
    await page.addStyleTag({ content: '@media (prefers-reduced-motion) { * { backdrop-filter: none !important } }' })
    return page
  }

  async function close(): Promise<void> {
    await browser?.close()
    await web.stop()
    await host.close()
    assert.deepEqual(faults, [])
  }
  return { host, web, visit, close }
}

export async function openTab(page: Page, release: Release = CURRENT): Promise<Locator> {
  const settings = { name: /^(Settings|设置)/ }
  if (release === CURRENT) {
    await page.getByText(/^(More|更多)$/).click()
    await page.getByRole('menuitem', settings).click()
    await page.getByRole('button', { name: /^(Built-in plugins|内置插件)$/ }).click()
  } else {
    await page.getByRole('button', settings).click()
    await page.getByRole('button', { name: /^(Plugins|插件)$/ }).click()
  }
  await page.getByRole('tab', { name: /^(Checkpoints|检查点)$/ }).click()
  return page.locator('.rt-tab:not(.rt-answer, .rt-card, .rt-dock, .rt-view)')
}

/** Keeps a picture of the page in the folder that RETAKE_SCREENSHOTS names, for a person to look at. */
export async function picture(page: Page, name: string): Promise<void> {
  const folder = process.env.RETAKE_SCREENSHOTS
  if (folder) await page.screenshot({ path: join(folder, `${name.replace(/\W+/g, '-').slice(0, 40)}.png`) })
}

/** Waits until `read` gives `expected`, and shows the difference if it never does. */
export async function eventually<T>(read: () => T | Promise<T>, expected: T): Promise<void> {
  const deadline = Date.now() + PATIENCE_MS / 2
  for (;;) {
    try {
      return assert.deepEqual(await read(), expected)
    } catch (error) {
      if (Date.now() > deadline) throw error
      await new Promise(resolve => setTimeout(resolve, 100))
    }
  }
}

/** The text of each match, as a person would read it out. */
export async function texts(locator: Locator): Promise<string[]> {
  return (await locator.allInnerTexts()).map(text => text.replace(/\s+/g, ' ').trim())
}
