// packages: libsunflow-java
// classpath: sunflow.jar janino.jar commons-compiler.jar
import org.sunflow.SunflowAPI;
import org.sunflow.core.Display;
import org.sunflow.image.Color;
import org.sunflow.math.Matrix4;
import org.sunflow.math.Point3;
import org.sunflow.math.Vector3;
import org.sunflow.system.UI;
import org.sunflow.system.ui.SilentInterface;

/** Ray-traces spheres and a teapot of glass, mirror and clay, on one thread. */
public class Sunflow extends Application {
  private static final String[] SHADERS = {"diffuse", "glass", "mirror", "shiny_diffuse"};

  private final SunflowAPI api = new SunflowAPI();

  private static final class Checksum implements Display {
    private long sum;

    @Override
    public void imageUpdate(int x, int y, int width, int height, Color[] colors, float[] alphas) {
      // The last bits of the library's mathematics may differ between VMs.
      for (Color color : colors) sum += color.getLuminance() > 0.3f ? 1 : 0;
    }

    @Override
    public void imageBegin(int width, int height, int bucketSize) {}

    @Override
    public void imagePrepare(int x, int y, int width, int height, int id) {}

    @Override
    public void imageFill(int x, int y, int width, int height, Color color, float alpha) {}

    @Override
    public void imageEnd() {}
  }

  public Sunflow() {
    UI.set(new SilentInterface());
    api.parameter("transform", Matrix4.lookAt(new Point3(0, -14, 5), new Point3(0, 0, 1), new Vector3(0, 0, 1)));
    api.parameter("fov", 50f);
    api.camera("eye", "pinhole");
    for (String shader : SHADERS) api.shader(shader, shader);
    for (int side : new int[] {-8, 8}) {
      api.parameter("center", new Point3(side, -6, 9));
      api.parameter("power", null, 4000f, 4000f, 4000f);
      api.light("lamp" + side, "point");
    }
    api.parameter("normal", new Vector3(0, 0, 1));
    api.geometry("floor", "plane");
    place("floor", "floor", SHADERS[0], Matrix4.IDENTITY);
    api.geometry("teapot", "teapot");
    place("teapot", "teapot", SHADERS[3], Matrix4.scale(0.025f));
    api.geometry("ball", "sphere");
    Rng rng = rng();
    for (int i = input(12); i > 0; i--)
      place("ball" + i, "ball", SHADERS[i % 4], Matrix4.translation(rng.nextInt(13) - 6, rng.nextInt(13) - 6, 1));
    api.parameter("camera", "eye");
    api.parameter("resolutionX", 128);
    api.parameter("resolutionY", 128);
    api.parameter("threads", 1);
    api.parameter("threads.lowPriority", false);
    api.options(SunflowAPI.DEFAULT_OPTIONS);
  }

  private void place(String name, String geometry, String shader, Matrix4 where) {
    api.parameter("transform", where);
    api.parameter("shaders", shader);
    api.instance(name, geometry);
  }

  @Override
  long run() {
    Checksum picture = new Checksum();
    api.render(SunflowAPI.DEFAULT_OPTIONS, picture);
    return picture.sum;
  }
}
