/** What pages and API share: routing, requests, responses and authentication. */
package io.sluice.internal.console.http;
