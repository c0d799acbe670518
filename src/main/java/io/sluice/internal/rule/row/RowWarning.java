package io.sluice.internal.rule.row;

import org.jspecify.annotations.Nullable;

/**
 * A rule that a row breaks without being held for it.
 *
 * @param acceptance who has accepted the row in spite of the rule and why, if anyone has
 */
public record RowWarning(String code, String message, @Nullable String acceptance) {}
