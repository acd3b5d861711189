// The root row is also the library's entry, so nothing of the host is imported until a browser can connect.
import type { Context } from '@deepseek-ai/cordis'

/** The parameter is untyped so that the library's typings need no host either. */
export function serveTimeline(host: object): void {
  const ctx = host as Context
  ctx.inject(['connection'], async scope => {
    const { TimelineService } = await import('./service.js')
    scope.plugin(TimelineService)
  })
}
