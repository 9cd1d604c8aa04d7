package io.paybell.standalone.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.base.Splitter;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.awaitility.Awaitility;
import org.openqa.selenium.By;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** Headless Chromium. Both programs come from PATH, so that Selenium downloads nothing. */
public final class Browser implements AutoCloseable {
    private final ChromeDriver driver;
    private final String origin;

    private Browser(ChromeDriver driver, int port) {
        this.driver = driver;
        origin = "http://127.0.0.1:" + port;
    }

    /** Skips the test if there is no Chromium, except in CI. */
    public static Browser start(int port, Path emptyProfile) {
        Optional<File> chromium = onPath("chromium");
        Optional<File> chromedriver = onPath("chromedriver");
        assumeTrue(
                (chromium.isPresent() && chromedriver.isPresent()) || "true".equals(System.getenv("CI")),
                "chromium and chromedriver are not on PATH");
        assertThat(chromium).as("chromium on PATH").isPresent();
        assertThat(chromedriver).as("chromedriver on PATH").isPresent();
        ChromeOptions options = new ChromeOptions()
                .setBinary(chromium.orElseThrow())
                .addArguments(
                        "--headless",
                        "--disable-gpu",
                        "--disable-quic",
                        "--no-first-run",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync",
                        "--accept-lang=en",
                        "--window-size=1280,900",
                        "--user-data-dir=" + emptyProfile);
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox");
        }
        options.setCapability(ChromeOptions.LOGGING_PREFS, Map.of(LogType.BROWSER, "ALL"));
        var service = new ChromeDriverService.Builder()
                .usingDriverExecutable(chromedriver.orElseThrow())
                .build();
        return new Browser(new ChromeDriver(service, options), port);
    }

    public void visit(String path) {
        driver.get(origin + path);
    }

    /** Opens a page of the console. */
    public void open(String page) {
        visit("/console" + page);
    }

    /** Arrives as from a platform's page that submits a form. */
    public void post(String path, String encodedForm) {
        open("/sign-in");
        driver.executeScript("""
                const create = (tag, properties) => Object.assign(document.createElement(tag), properties);
                const form = create("form", { method: "post", action: arguments[0] });
                new URLSearchParams(arguments[1])
                    .forEach((value, name) => form.append(create("input", { type: "hidden", name, value })));
                document.body.appendChild(form).submit();""", path, encodedForm);
    }

    /** Opens a page as someone who is not signed in, and signs in where that leads. */
    public void signIn(String token, String page) {
        open("/sign-in");
        driver.manage().deleteAllCookies();
        open(page);
        find("[name=token]").sendKeys(token + "\n");
    }

    public WebElement find(String selector) {
        return driver.findElement(By.cssSelector(selector));
    }

    public List<WebElement> findAll(String selector) {
        return driver.findElements(By.cssSelector(selector));
    }

    public void shows(String selector, String... texts) {
        Awaitility.await()
                .atMost(Duration.ofSeconds(20))
                .pollInSameThread()
                .ignoreExceptions()
                .untilAsserted(() -> assertThat(find(selector).getText()).contains(texts));
    }

    public void confirm() {
        driver.switchTo().alert().accept();
    }

    /** For a date field, whose typing differs by locale. */
    public void fill(String selector, Object value) {
        driver.executeScript("arguments[0].value = arguments[1]", find(selector), value.toString());
    }

    /** Script errors and breaches of the content security policy since the last call. */
    public List<String> complaints() {
        return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
                .map(LogEntry::getMessage)
                .filter(message -> message.contains("Content Security Policy") || message.contains("Uncaught"))
                .toList();
    }

    @Override
    public void close() {
        driver.quit();
    }

    private static Optional<File> onPath(String program) {
        return Splitter.on(File.pathSeparator)
                .splitToStream(System.getenv("PATH"))
                .map(folder -> Path.of(folder, program))
                .filter(Files::isExecutable)
                .map(Path::toFile)
                .findFirst();
    }
}
