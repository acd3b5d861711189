import { PREVIOUS } from '../support/releases.ts'
import { testEveryFeature } from './features.mjs'

testEveryFeature(PREVIOUS)
