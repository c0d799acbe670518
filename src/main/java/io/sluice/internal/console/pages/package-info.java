/** The HTML pages. Their templates in {@code src/main/jte} are compiled into this package. */
package io.sluice.internal.console.pages;
