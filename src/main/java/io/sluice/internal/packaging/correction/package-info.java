/** What operators and triggers do to held and waiting messages: fix, retry and cancel them. */
package io.sluice.internal.packaging.correction;
