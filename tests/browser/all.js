// Run with `node tests/browser/all.js`, after `npm ci --prefix .ci`. One process shares one browser.

import "./playing.js";
import "./analysing.js";
import "./reviewing.js";
import "./practising.js";
import "./reports.js";
import "./screens.js";
import "./keeping.js";
import "./static-site.js";
