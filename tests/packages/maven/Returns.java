import java.io.IOException;

/** Returns from main once its input ends, after large ops and while a daemon thread is running more of them. */
final class Returns {
    public static void main(String[] args) throws IOException {
        Products products = new Products();
        String result = products.apply(1);
        Thread busy = new Thread(() -> {
            while (true) {
                products.apply(2);
            }
        });
        busy.setDaemon(true);
        busy.start();
        System.out.println(result);
        System.in.readAllBytes();
    }
}
