// A package registry on 127.0.0.1, so that an install can be tried before anything is published.
import { createHash } from 'node:crypto'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'

export interface Published {
  manifest: { name: string; version: string }
  /** Without one the package is listed, but cannot be downloaded. */
  tarball?: string
}

export interface Registry {
  /** Points npm and pnpm at it, and at a cache of their own. */
  env: NodeJS.ProcessEnv
  /** The packages whose tarballs were asked for. */
  downloads: string[]
  close(): Promise<void>
}

/** pnpm holds back a version that is only hours old. */
const LONG_AGO = '2020-01-01T00:00:00.000Z'

export async function startRegistry(packages: Published[], cache: string): Promise<Registry> {
  const downloads: string[] = []
  const server = createServer((request, response) => {
    const [, name, file] = request.url!.split('/')
    const found = packages.find(({ manifest }) => manifest.name === name)
    if (file) downloads.push(name!)
    const bytes = found?.tarball ? readFileSync(found.tarball) : undefined
    if (!found || (file && !bytes)) return response.writeHead(404).end('{}')
    if (file) return response.end(bytes)
    const { version } = found.manifest
    const dist = {
      tarball: `${url}${name}/package.tgz`,
      integrity: `sha512-${createHash('sha512')
        .update(bytes ?? '')
        .digest('base64')}`,
    }
    const versions = { [version]: { ...found.manifest, dist } }
    response.setHeader('content-type', 'application/json')
    return response.end(
      JSON.stringify({
        name,
        'dist-tags': { latest: version },
        versions,
        time: { modified: LONG_AGO, [version]: LONG_AGO },
      }),
    )
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`

  const settings = { registry: url, noproxy: '127.0.0.1', audit: 'false', fund: 'false', update_notifier: 'false' }
  const env = {
    // What `npm test` inherits from the checkout's .npmrc and the developer's own would hide faults that users meet.
    ...Object.fromEntries(
      Object.keys(process.env)
        .filter(name => /^p?npm_config_/i.test(name))
        .map(name => [name, undefined]),
    ),
    ...Object.fromEntries(
      Object.entries(settings).flatMap(([name, value]) => [
        [`npm_config_${name}`, value],
        [`pnpm_config_${name}`, value],
      ]),
    ),
    npm_config_cache: `${cache}/npm`,
    pnpm_config_cache_dir: `${cache}/pnpm`,
    pnpm_config_store_dir: `${cache}/store`,
  }
  async function close(): Promise<void> {
    server.close().closeAllConnections()
    await once(server, 'close')
  }
  return { env, downloads, close }
}
