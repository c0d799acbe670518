/** The folders of a home, its {@code sluice.*} settings, and placeholders. */
package io.sluice.internal.process.settings;
