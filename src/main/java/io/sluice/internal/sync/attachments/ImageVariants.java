package io.sluice.internal.sync.attachments;

import io.sluice.internal.format.value.BadValueException;
import io.sluice.internal.sync.domino.SpoolFile;
import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Semaphore;
import java.util.regex.Pattern;
import javax.imageio.ImageIO;
import javax.imageio.ImageReadParam;
import javax.imageio.ImageReader;
import javax.imageio.stream.ImageInputStream;
import javax.imageio.stream.ImageInputStreamImpl;
import net.coobird.thumbnailator.Thumbnails;
import net.coobird.thumbnailator.util.exif.ExifFilterUtils;
import net.coobird.thumbnailator.util.exif.ExifUtils;
import net.coobird.thumbnailator.util.exif.Orientation;

/** Makes the smaller variants of an image. */
final class ImageVariants {
  private static final Pattern NAME = Pattern.compile("(?is).*\\.(jpe?g|png|gif|bmp|tiff?)");

  /** The decoder fills a JPEG that ends early with grey, and only warns. */
  private static final Pattern DAMAGE = Pattern.compile("(?is).*(truncated|premature).*");

  private static final long PREFERRED_PIXELS = 6_000_000;

  /** A pixel takes four bytes, and scaling needs about as many again. */
  private static final int PIXELS_AT_ONCE =
      (int) Math.min(Integer.MAX_VALUE, Runtime.getRuntime().maxMemory() / 40);

  private static final Semaphore MEMORY = new Semaphore(PIXELS_AT_ONCE, true);

  private ImageVariants() {}

  /** Whether a file is of a kind that has variants. */
  static boolean isImage(String name) {
    return NAME.matcher(name).matches();
  }

  /**
   * Makes a variant for each longest side. Each is upright, no larger than the original, and a JPEG
   * if the original is one, else a PNG.
   */
  static Map<String, SpoolFile.Slice> variants(
      SpoolFile.Slice original, Map<String, Integer> sides, int maxMegapixels)
      throws BadValueException, IOException {
    Map<String, byte[]> encoded;
    try (ImageInputStream in = new SliceStream(original)) {
      Iterator<ImageReader> readers = ImageIO.getImageReaders(in);
      if (!readers.hasNext()) {
        throw new BadValueException("it is no image that can be read");
      }
      ImageReader reader = readers.next();
      try {
        reader.setInput(in);
        encoded = convert(reader, sides, maxMegapixels);
      } finally {
        reader.dispose();
      }
    } catch (IOException | RuntimeException e) {
      throw new BadValueException(
          "the image is broken: " + Objects.toString(e.getMessage(), e.getClass().getSimpleName()));
    }
    Map<String, SpoolFile.Slice> variants = new LinkedHashMap<>();
    for (Map.Entry<String, byte[]> variant : encoded.entrySet()) {
      variants.put(
          variant.getKey(),
          original.spool().append(new ByteArrayInputStream(variant.getValue()), Long.MAX_VALUE));
    }
    return variants;
  }

  /** Waits until the images of other threads leave enough memory for this one, and converts it. */
  private static Map<String, byte[]> convert(
      ImageReader reader, Map<String, Integer> sides, int maxMegapixels)
      throws IOException, BadValueException {
    long width = reader.getWidth(0);
    long height = reader.getHeight(0);
    if (width * height > maxMegapixels * 1_000_000L) {
      throw new BadValueException(
          "it has %d by %d pixels, which is more than sluice.limits.image"
              .formatted(width, height));
    }
    int step = step(width, height, Collections.max(sides.values()));
    // A TIFF is unpacked a strip at a time, and one strip may be all of it.
    long strip =
        reader.getFormatName().regionMatches(true, 0, "tif", 0, 3)
            ? (long) reader.getTileWidth(0) * reader.getTileHeight(0)
            : 0;
    int pixels = (int) Math.min(PIXELS_AT_ONCE, width * height / step / step + strip);
    MEMORY.acquireUninterruptibly(pixels);
    try {
      String format = reader.getFormatName().equalsIgnoreCase("jpeg") ? "jpeg" : "png";
      BufferedImage image = decode(reader, step);
      Orientation orientation =
          format.equals("jpeg") ? orientationOf(reader) : Orientation.TOP_LEFT;
      Map<String, byte[]> encoded = new LinkedHashMap<>();
      for (Map.Entry<String, Integer> side : sides.entrySet()) {
        encoded.put(side.getKey(), scaled(image, side.getValue(), orientation, format));
      }
      return encoded;
    } finally {
      MEMORY.release(pixels);
    }
  }

  /** Only every n-th pixel of a large image is read, so that it takes the memory of a small one. */
  private static int step(long width, long height, int largestSide) {
    long longest = Math.max(width, height);
    int step = (int) Math.max(1, longest / (3L * largestSide));
    while (width * height / step / step > PREFERRED_PIXELS && longest / (step + 1) >= largestSide) {
      step++;
    }
    return step;
  }

  private static BufferedImage decode(ImageReader reader, int step)
      throws IOException, BadValueException {
    ImageReadParam sampling = reader.getDefaultReadParam();
    sampling.setSourceSubsampling(step, step, 0, 0);
    List<String> warnings = new ArrayList<>();
    reader.addIIOReadWarningListener((source, warning) -> warnings.add(warning));
    BufferedImage image = reader.read(0, sampling);
    if (warnings.stream().anyMatch(DAMAGE.asMatchPredicate())) {
      throw new BadValueException("the image is cut off");
    }
    return image;
  }

  private static Orientation orientationOf(ImageReader reader) {
    try {
      return Objects.requireNonNullElse(
          ExifUtils.getExifOrientation(reader, 0), Orientation.TOP_LEFT);
    } catch (IOException | RuntimeException oddMetadata) {
      return Orientation.TOP_LEFT;
    }
  }

  private static byte[] scaled(
      BufferedImage image, int side, Orientation orientation, String format) throws IOException {
    double scale = Math.min(1, (double) side / Math.max(image.getWidth(), image.getHeight()));
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    Thumbnails.Builder<BufferedImage> builder =
        Thumbnails.of(image)
            .forceSize(
                (int) Math.max(1, Math.round(image.getWidth() * scale)),
                (int) Math.max(1, Math.round(image.getHeight() * scale)))
            .imageType(
                image.getColorModel().hasAlpha()
                    ? BufferedImage.TYPE_INT_ARGB
                    : BufferedImage.TYPE_INT_RGB)
            .outputFormat(format);
    if (orientation != Orientation.TOP_LEFT) {
      builder.addFilter(ExifFilterUtils.getFilterForOrientation(orientation));
    }
    builder.toOutputStream(out);
    return out.toByteArray();
  }

  /** ImageIO's own streams would copy the file once more, to memory or to disk. */
  private static final class SliceStream extends ImageInputStreamImpl {
    private final SpoolFile.Slice slice;

    SliceStream(SpoolFile.Slice slice) {
      this.slice = slice;
    }

    @Override
    public int read() throws IOException {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
      bitOffset = 0;
      int read =
          new SpoolFile.Slice(slice.spool(), slice.start() + streamPos, slice.length() - streamPos)
              .open()
              .read(bytes, offset, length);
      streamPos += Math.max(read, 0);
      return read;
    }

    @Override
    public long length() {
      return slice.length();
    }
  }
}
