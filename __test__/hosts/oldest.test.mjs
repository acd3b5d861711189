import { OLDEST } from '../support/releases.ts'
import { testEveryFeature } from './features.mjs'

testEveryFeature(OLDEST)
