// `dsh-retake/typert`: the host checks each request from the browser against this manifest.
import { z } from 'zod'
import { describeMethod, MAX_SPANS, METHODS, PACKAGE, type Method, type Requests } from './api.js'

const path = z.string().min(1).max(32_768)
const id = z.string().min(1).max(128)
const tree = z.string().regex(/^[0-9a-f]{40,64}$/)

const REQUESTS: { [M in Method]: z.ZodType<Requests[M]> } = {
  workspaces: z.strictObject({ sessionId: id.optional() }),
  timeline: z.strictObject({ root: path, sessionId: id.optional() }),
  revision: z.strictObject({ root: path }),
  attach: z.strictObject({ sessionId: id, language: z.enum(['en', 'zh']) }),
  activity: z.strictObject({ sessionId: id }),
  stop: z.strictObject({ sessionId: id }),
  proofs: z.strictObject({ sessionId: id }),
  totals: z.strictObject({ root: path, spans: z.array(z.tuple([tree, tree])).max(MAX_SPANS) }),
  diff: z.strictObject({
    root: path,
    from: id,
    span: z.tuple([tree, tree]).optional(),
    to: id.optional(),
    file: path.optional(),
  }),
  preview: z.strictObject({ root: path, id, exact: z.boolean(), sessionId: id.optional() }),
}

export const TYPERT: object = {
  package: PACKAGE,
  face: 'host',
  schemas: [],
  model: { services: [], events: [], objects: [] },
  invocations: METHODS.map(method => describeMethod(method, REQUESTS[method], z.unknown())),
}
