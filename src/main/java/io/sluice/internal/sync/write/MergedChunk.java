package io.sluice.internal.sync.write;

import io.sluice.internal.sync.merge.MergedDocument;
import java.util.List;

/**
 * The merged documents of a chunk.
 *
 * @param operatorActions the number that {@link Run#lock} gave when they were merged
 */
public record MergedChunk(List<MergedDocument> documents, long operatorActions) {}
